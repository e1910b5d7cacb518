package dev.tarn.engine.sqlfile;

import dev.tarn.api.SqlState;
import dev.tarn.testkit.Answer;
import dev.tarn.testkit.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Tarn must do for a step.
 *
 * @param answer DuckDB's rows, or null if it ran no query for this step
 */
record Expectation(Step step, String sql, @Nullable Answer answer) {
  private static final int TIMEOUT_SECONDS = 60;

  /** Runs a step on DuckDB, unless the step says itself what to expect. */
  static Expectation of(Step step, Connection duckDb, Path folder) throws SQLException {
    if (step.has("fixture")) {
      return writeFixture(step, duckDb, folder);
    }
    if (!step.runsOnDuckDb()) {
      return new Expectation(step, step.sql(), null);
    }
    try (Statement statement = duckDb.createStatement()) {
      boolean hasRows =
          statement.execute(
              step.has("duckdb") ? String.join("\n", step.all("duckdb")) : step.sql());
      return new Expectation(
          step, step.sql(), hasRows ? Answer.of(statement.getResultSet()) : null);
    }
  }

  private static Expectation writeFixture(Step step, Connection duckDb, Path folder)
      throws SQLException {
    String[] nameAndOptions = (step.get("fixture").orElseThrow() + " ").split(" ", 2);
    String file = Sql.literal(folder.resolve(nameAndOptions[0] + ".parquet"));
    Sql.execute(duckDb, "COPY (%s) TO %s %s".formatted(step.sql(), file, nameAndOptions[1]));
    String view =
        "CREATE VIEW %s AS SELECT * FROM read_parquet(%s)".formatted(nameAndOptions[0], file);
    Sql.execute(duckDb, view);
    return new Expectation(step, view, null);
  }

  /** Runs the step on Tarn, and describes what is wrong, if anything is. */
  Optional<String> check(Connection tarn) {
    try (Statement statement = tarn.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      Optional<String> fault = Optional.empty();
      if (statement.execute(sql)) {
        fault = checkResult(statement.getResultSet());
      } else if (answer != null || step.listsRows() || step.inspectsText()) {
        fault = Optional.of("no result");
      }
      return step.has("error") ? Optional.of("no error, expected " + step.all("error")) : fault;
    } catch (SQLException e) {
      return checkError(e);
    }
  }

  private Optional<String> checkError(SQLException error) {
    String[] stateAndText = (step.get("error").orElse("none") + " ").split(" ", 2);
    if (error.getSQLState().startsWith(stateAndText[0])
        && error.getMessage().contains(stateAndText[1].strip())) {
      return Optional.empty();
    }
    return Optional.of(
        "error %s %s%s%s"
            .formatted(
                error.getSQLState(),
                error.getMessage(),
                step.get("error").map(expected -> ", expected " + expected).orElse(""),
                error.getSQLState().equals(SqlState.INTERNAL_ERROR.code()) ? origin(error) : ""));
  }

  private static String origin(Throwable error) {
    return error.getCause() != null
        ? origin(error.getCause())
        : Arrays.stream(error.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("dev.tarn"))
            .limit(5)
            .map(frame -> "\n      at " + frame)
            .collect(Collectors.joining());
  }

  private Optional<String> checkResult(ResultSet result) throws SQLException {
    String columns = columns(result.getMetaData());
    if (!step.get("columns").orElse(columns).equals(columns)) {
      return Optional.of("the columns are " + columns);
    }
    if (answer != null) {
      return Answer.of(result).differenceFrom(answer, Sql.isOrdered(sql));
    }
    List<String> rows = texts(result);
    if (step.listsRows() && !inComparableOrder(rows).equals(inComparableOrder(step.all("row")))) {
      return Optional.of("the rows are " + rows);
    }
    String text = String.join("\n", rows);
    return Stream.concat(
            step.all("contains").stream()
                .filter(part -> !text.contains(part))
                .map(part -> "missing '" + part),
            step.all("lacks").stream().filter(text::contains).map(part -> "unwanted '" + part))
        .map(fault -> fault + "' in\n" + text)
        .findFirst();
  }

  private List<String> inComparableOrder(List<String> rows) {
    List<String> stripped = rows.stream().map(String::strip).toList();
    return Sql.isOrdered(sql) ? stripped : stripped.stream().sorted().toList();
  }

  private static String columns(ResultSetMetaData columns) throws SQLException {
    StringJoiner text = new StringJoiner(", ");
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      text.add(columns.getColumnLabel(column) + " " + columns.getColumnTypeName(column));
    }
    return text.toString();
  }

  private static List<String> texts(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner(" | ");
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(Objects.toString(result.getString(column), "NULL"));
      }
      rows.add(row.toString());
    }
    return rows;
  }
}
