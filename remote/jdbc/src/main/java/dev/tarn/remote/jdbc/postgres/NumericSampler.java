package dev.tarn.remote.jdbc.postgres;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Lists;
import dev.tarn.remote.jdbc.RemoteConnection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Chooses a decimal for each unconstrained numeric, from the digits that the first rows have. */
record NumericSampler(ReadTransaction transaction) {
  /**
   * The number of rows from which the scale is chosen. A later value that does not fit is an error.
   */
  private static final int SAMPLED_ROWS = 10_000;

  private static final int LEAST_SCALE = 6;
  private static final Type UNSAMPLED = new DecimalType(DecimalType.MAX_PRECISION, LEAST_SCALE);
  private static final List<String> MEASURES =
      List.of(
          "min_scale(%s)", "CASE WHEN abs(%1$s) < 1e38 THEN length(trunc(abs(%1$s))::text) END");

  /** A numeric, or an array of them, by its quoted name. */
  record Column(String name, boolean isArray) {}

  /**
   * The type of each column of a relation, which is what stands in FROM. The statement may not read
   * all of these columns, so one that the role has no right to, or that a view fails to compute, is
   * no error here.
   */
  List<Type> types(String relation, List<Column> columns) {
    if (columns.isEmpty()) {
      return List.of();
    }
    return PostgresSqlRunner.unlessRefused(() -> sample(relation, columns))
        .orElseGet(
            () ->
                columns.size() == 1
                    ? List.of(UNSAMPLED)
                    : Lists.map(columns, column -> types(relation, List.of(column)).getFirst()));
  }

  private List<Type> sample(String relation, List<Column> columns) {
    List<String> measures = new ArrayList<>();
    for (Column column : columns) {
      for (String measure : MEASURES) {
        measures.add(
            column.isArray
                ? "max((SELECT max(%s) FROM unnest(s.%s) e(v)))"
                    .formatted(measure.formatted("e.v"), column.name)
                : "max(" + measure.formatted(column.name) + ")");
      }
    }
    String sql =
        "SELECT %s FROM (SELECT %s FROM %s r LIMIT %d) s"
            .formatted(
                String.join(", ", measures),
                String.join(", ", Lists.map(columns, Column::name)),
                relation,
                SAMPLED_ROWS);
    RemoteConnection remote = transaction.server().remote();
    List<Type> sampled =
        remote.get(
            connection -> {
              try (Statement statement = remote.statement(connection)) {
                statement.setEscapeProcessing(false);
                ResultSet row = statement.executeQuery(sql);
                row.next();
                List<Type> types = new ArrayList<>();
                for (int i = 1; i < measures.size(); i += 2) {
                  int scale =
                      Math.min(
                          Math.max(row.getInt(i), LEAST_SCALE),
                          DecimalType.MAX_PRECISION - row.getInt(i + 1));
                  types.add(new DecimalType(DecimalType.MAX_PRECISION, scale));
                }
                return types;
              }
            });
    transaction.reset();
    return sampled;
  }
}
