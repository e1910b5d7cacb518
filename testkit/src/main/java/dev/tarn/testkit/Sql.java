package dev.tarn.testkit;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small pieces of SQL text that mean the same to both engines. */
public final class Sql {
  private static final Pattern QUOTED_OR_COMMENT = Pattern.compile("'[^']*'|\"[^\"]*\"|--.*");
  private static final Pattern ORDER_BY = Pattern.compile("(?i)\\border\\s+by\\b");

  private Sql() {}

  public static void execute(Connection engine, String sql) throws SQLException {
    try (Statement statement = engine.createStatement()) {
      statement.execute(sql);
    }
  }

  /** A string literal of a value's text. */
  public static String literal(Object value) {
    return "'" + value.toString().replace("'", "''") + "'";
  }

  /** Makes a Parquet file a view. */
  public static void createView(Connection engine, String name, Path file) throws SQLException {
    execute(
        engine,
        "CREATE OR REPLACE VIEW %s AS SELECT * FROM read_parquet(%s)"
            .formatted(name, literal(file)));
  }

  /** Whether a query has an ORDER BY outside all parentheses. */
  public static boolean isOrdered(String query) {
    StringBuilder outermost = new StringBuilder();
    int depth = 0;
    for (char next : QUOTED_OR_COMMENT.matcher(query).replaceAll(" ").toCharArray()) {
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
      outermost.append(depth == 0 ? next : ' ');
    }
    return ORDER_BY.matcher(outermost).find();
  }

  /** An ordered query with all its columns added to ORDER BY, so that it has one right answer. */
  public static String breakTies(Connection engine, String query) throws SQLException {
    if (!isOrdered(query)) {
      return query;
    }
    try (var prepared = engine.prepareStatement(query)) {
      String ordinals =
          IntStream.rangeClosed(1, prepared.getMetaData().getColumnCount())
              .mapToObj(ordinal -> ", " + ordinal)
              .collect(Collectors.joining());
      return query.strip().replaceFirst("(?i)(\\s+limit\\s+\\d+)?$", ordinals + "$1");
    }
  }
}
