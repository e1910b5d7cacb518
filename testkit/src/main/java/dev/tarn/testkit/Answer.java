package dev.tarn.testkit;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a query, read over JDBC so that two engines' can be compared. */
public record Answer(List<List<@Nullable Object>> rows) {
  private static final int TIMEOUT_SECONDS = 600;

  public static Answer of(Connection engine, String query) throws SQLException {
    try (Statement statement = engine.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      try (ResultSet result = statement.executeQuery(query)) {
        return of(result);
      }
    }
  }

  public static Answer of(ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (result.next()) {
      List<@Nullable Object> row = new ArrayList<>();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        row.add(Cells.read(result, column, columns.getColumnType(column)));
      }
      rows.add(row);
    }
    return new Answer(rows);
  }

  /** Describes the first difference from the expected rows, if there is one. */
  public Optional<String> differenceFrom(Answer expected, boolean ordered) {
    List<List<@Nullable Object>> found = ordered ? rows : sorted();
    List<List<@Nullable Object>> wanted = ordered ? expected.rows : expected.sorted();
    String counts =
        found.size() == wanted.size()
            ? ""
            : "%d rows, expected %d; ".formatted(found.size(), wanted.size());
    return IntStream.range(0, Math.max(found.size(), wanted.size()))
        .filter(i -> !Cells.matches(rowAt(found, i), rowAt(wanted, i)))
        .mapToObj(
            i ->
                "%srow %d is %s, expected %s"
                    .formatted(counts, i + 1, rowAt(found, i), rowAt(wanted, i)))
        .findFirst();
  }

  private static Object rowAt(List<List<@Nullable Object>> rows, int index) {
    return index < rows.size() ? rows.get(index) : "absent";
  }

  private List<List<@Nullable Object>> sorted() {
    Comparator<Object> roughly = Cells::compareRoughly;
    return rows.stream().sorted(roughly.thenComparing(Cells::compare)).toList();
  }
}
