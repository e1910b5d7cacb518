package dev.tarn.engine;

import dev.tarn.api.Result;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.catalog.Catalogs;
import dev.tarn.api.table.Procedure;
import dev.tarn.api.table.Services;
import dev.tarn.api.table.TableFunction;
import dev.tarn.planner.parser.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Runs CALL. */
final class Procedures {
  private Procedures() {}

  static Result call(Statement.CallProcedure call, Run run, QueryCompiler compiler) {
    Procedure procedure =
        ServiceLoader.load(Procedure.class, Procedure.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .filter(each -> each.name().equals(call.name()))
            .findAny()
            .orElseThrow(
                () ->
                    new TarnException(
                        SqlState.UNDEFINED_FUNCTION,
                        "There is no procedure \"%s\". remote_execute comes with the artifact dev.tarn:tarn-database"
                            .formatted(call.name())));
    run.session.engine.storage.restrictions().checkChange("call " + call.name());
    List<Object> arguments = new ArrayList<>();
    for (Object argument : compiler.firstRow(call.arguments())) {
      if (argument == null) {
        throw new TarnException(
            SqlState.INVALID_PARAMETER_VALUE, "An argument of " + call.name() + " is NULL");
      }
      arguments.add(argument);
    }
    Services services = new Services().with(Catalogs.class, run.catalog.views());
    procedure.run(
        new TableFunction.Call(call.name(), arguments, Map.of(), run.session.engine.pool, services),
        run::checkCancelled);
    return TarnResult.ofCount(run, 0);
  }
}
