package dev.tarn.engine;

import dev.tarn.api.type.Field;
import dev.tarn.api.type.Type;
import dev.tarn.planner.QueryPlan;
import dev.tarn.planner.binder.Binder;
import dev.tarn.planner.binder.BoundWrite;
import dev.tarn.planner.parser.Statement;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds and plans the query of one run. */
final class QueryCompiler {
  private final Run run;
  private final List<Binder.Parameter> parameters;

  QueryCompiler(Run run, List<Binder.Parameter> parameters) {
    this.run = run;
    this.parameters = parameters;
  }

  /** The columns of a query, the first of which get new names. */
  List<Field> columns(Statement.Query query, List<String> names) {
    return run.plan(() -> binder().bind(query, names).fields());
  }

  /** The types that a query calls for in the places of its NULL parameters. */
  List<Type> parameterTypes(Statement.Query query) {
    return run.plan(() -> binder().parameterTypes(query));
  }

  /** The plan of a prepared query's last run if that still holds, and otherwise a new one. */
  QueryPlan compile(Statement.Query query, PreparedPlan prepared) {
    return prepared.forRun(run, query, parameters);
  }

  QueryPlan compile(Statement.Query query, List<String> names) {
    return run.plan(() -> run.optimize(binder().bind(query, names)));
  }

  /** Binds a statement that changes a table. */
  BoundWrite bind(Function<Binder, BoundWrite> statement) {
    return run.plan(() -> statement.apply(binder()));
  }

  /** Runs a query that has a row. */
  List<@Nullable Object> firstRow(Statement.Query query) {
    return run.plan(() -> run.catalog.run(binder().bind(query, List.of())).getFirst());
  }

  private Binder binder() {
    return new Binder(run.catalog, run.executionSettings, parameters);
  }
}
