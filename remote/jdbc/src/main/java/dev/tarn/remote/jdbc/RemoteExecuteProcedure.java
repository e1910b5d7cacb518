package dev.tarn.remote.jdbc;

import dev.tarn.api.table.Procedure;
import dev.tarn.api.table.TableFunction;

/** {@code CALL remote_execute('database', 'SQL')}: statements in the database's own SQL. */
public final class RemoteExecuteProcedure implements Procedure {
  @Override
  public String name() {
    return "remote_execute";
  }

  @Override
  public void run(TableFunction.Call call, Runnable checkCancelled) {
    Database.of(call).execute(call.arguments().get(1).toString(), checkCancelled);
  }
}
