package dev.tarn.remote.jdbc;

import dev.tarn.api.table.Table;
import dev.tarn.api.table.TableFunction;
import dev.tarn.planner.logical.Call;
import dev.tarn.storage.Storage;
import java.util.List;

/** {@code remote_query('database', 'SQL')}: the rows of a query in the database's own SQL. */
public final class RemoteQueryFunction implements TableFunction {
  @Override
  public List<String> names() {
    return List.of("remote_query");
  }

  @Override
  public Table open(Call call) {
    return Database.of(call)
        .query(
            call.arguments().get(1).toString(), call.services().get(Storage.class).restrictions());
  }
}
