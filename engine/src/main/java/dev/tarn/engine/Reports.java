package dev.tarn.engine;

import dev.tarn.api.Result;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.plan.Plan;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.engine.settings.Setting;
import dev.tarn.exec.relational.ValuesOperator;
import dev.tarn.exec.runtime.Execution;
import dev.tarn.planner.QueryPlan;
import dev.tarn.planner.parser.Statement;
import dev.tarn.storage.remote.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that answer in text: EXPLAIN, DESCRIBE and SHOW. */
record Reports(Run run, QueryCompiler compiler) {
  /** The columns of a report, or none for another kind of statement. */
  static List<Field> columns(Statement statement) {
    List<String> names =
        switch (statement) {
          case Statement.Explain _ -> List.of("plan");
          case Statement.Describe _ -> List.of("column_name", "column_type");
          case Statement.Show show -> Listings.columns(show.listing());
          case Statement.ShowSetting(String name) ->
              name.equals(Setting.ALL) ? List.of("name", "setting", "description") : List.of(name);
          default -> List.of();
        };
    return names.stream().map(name -> new Field(name, ScalarType.VARCHAR)).toList();
  }

  Result explain(Statement.Explain explain) {
    Function<Plan, Stream<String>> format =
        switch (explain.format()) {
          case "text" -> plan -> plan.toText().lines();
          case "json" -> plan -> Stream.of(plan.toJson());
          case "html" -> plan -> Stream.of(plan.toHtml());
          default ->
              throw new TarnException(
                  SqlState.NOT_SUPPORTED,
                  "EXPLAIN has no format " + explain.format() + ", only TEXT, JSON and HTML");
        };
    QueryPlan query = compiler.compile(explain.query(), List.of());
    Plan plan = explain.analyze() ? analyze(query) : run.plan(query::explain);
    return report(explain, run.plan(() -> format.apply(plan)).map(List::of));
  }

  private Plan analyze(QueryPlan plan) {
    Execution execution = run.start(plan.operator(), true);
    while (execution.next() != null) {
      // Only the profile is wanted.
    }
    Plan analyzed = run.plan(() -> plan.explainAnalyze(execution));
    Traffic opening = run.catalog.traffic();
    List<String> notes = new ArrayList<>(analyzed.notes());
    if (opening.requests() > 0) {
      notes.add(
          "Opening the tables: requests: "
              + opening.requests()
              + ", bytes fetched: "
              + opening.bytes());
    }
    return new Plan(analyzed.root(), analyzed.ctes(), notes);
  }

  Result describe(Statement.Describe describe) {
    return report(
        describe,
        compiler.columns(describe.query(), List.of()).stream()
            .map(column -> List.of(column.name(), column.type().toString())));
  }

  Result show(Statement.Show show) {
    return report(
        show,
        run
            .plan(
                () -> new Listings(run.catalog, run.session.engine.storage.locations()).rows(show))
            .stream());
  }

  Result showSetting(Statement.ShowSetting show) {
    if (!show.name().equals(Setting.ALL)) {
      return report(show, Stream.of(List.of(run.settings.text(Setting.named(show.name())))));
    }
    return report(
        show,
        Setting.list().stream()
            .map(
                setting ->
                    List.of(setting.name(), run.settings.text(setting), setting.description())));
  }

  private Result report(Statement statement, Stream<List<String>> rows) {
    List<Field> columns = columns(statement);
    List<List<@Nullable Object>> values =
        rows.<List<@Nullable Object>>map(row -> new ArrayList<@Nullable Object>(row)).toList();
    return TarnResult.ofRows(run, columns, new ValuesOperator(Field.types(columns), values));
  }
}
