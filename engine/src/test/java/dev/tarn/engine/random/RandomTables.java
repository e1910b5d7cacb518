package dev.tarn.engine.random;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Small tables that are full of NULLs, duplicates and extreme values. */
final class RandomTables {
  static final List<String> NAMES = List.of("t0", "t1", "t1", "t2", "t2", "t2", "t3", "t3", "t3");

  private static final Map<String, Integer> SIZES =
      new TreeMap<>(Map.of("t0", 0, "t1", 3, "t2", 8, "t3", 16));

  private record Column(String name, Kind kind, String type, List<String> values) {
    Column(String name, Kind kind, String type, String values) {
      this(name, kind, type, List.of(values.split(";", -1)));
    }
  }

  private static final List<Column> COLUMNS =
      List.of(
          new Column("i", Kind.INTEGER, "INTEGER", "0;1;2;3"),
          new Column("j", Kind.INTEGER, "INTEGER", "-1;0;1;2;7;100"),
          new Column(
              "b",
              Kind.INTEGER,
              "BIGINT",
              "0;1;2;-3;2147483648;9223372036854775807;-9223372036854775808"),
          new Column("n", Kind.DECIMAL, "DECIMAL(12,2)", "0;1;1.5;2;-0.25;9999999999.99"),
          new Column(
              "w",
              Kind.DECIMAL,
              "DECIMAL(26,3)",
              "0;1.5;-2;0.001;99999999999999999999999.999;-20000000000000000000"),
          new Column("d", Kind.DOUBLE, "DOUBLE", "0;-0.0;1.5;-2;0.25;1024;NaN;Infinity;-Infinity"),
          new Column(
              "s",
              Kind.TEXT,
              "VARCHAR",
              ";a;A;b; a ;é;%_;a long text with one tail;a long text with another"),
          new Column("f", Kind.BOOLEAN, "BOOLEAN", "true;false"),
          new Column(
              "dt", Kind.DATE, "DATE", "2024-02-29;2024-01-31;1969-12-31;0100-01-01;9000-12-31"),
          new Column(
              "ts",
              Kind.TIMESTAMP,
              "TIMESTAMP",
              "2024-02-29 00:00:00;2024-02-29 12:30:00.25;1969-12-31 23:59:59.5;9000-01-01 00:00:00"),
          new Column("l", Kind.LIST, "INTEGER[]", "[];[0];[1, 2];[1, NULL];[1, 2, 3]"));

  private RandomTables() {}

  /** The columns of any of the tables, under an alias. */
  static List<Scope.Value> columns(String alias) {
    return COLUMNS.stream()
        .map(column -> Scope.Value.column(alias + "." + column.name, column.kind))
        .toList();
  }

  /** The statements that make or replace the tables. */
  static List<String> statements(long seed) {
    Dice dice = new Dice(seed);
    List<String> statements = new ArrayList<>();
    SIZES.forEach(
        (table, size) -> {
          statements.add(
              "CREATE OR REPLACE TABLE "
                  + table
                  + " "
                  + tuple(column -> column.name + " " + column.type));
          if (size > 0) {
            statements.add(
                Stream.generate(() -> tuple(column -> value(column, dice)))
                    .limit(size)
                    .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
          }
        });
    return statements;
  }

  private static String tuple(Function<Column, String> item) {
    return COLUMNS.stream().map(item).collect(Collectors.joining(", ", "(", ")"));
  }

  private static String value(Column column, Dice dice) {
    String text = dice.pick(column.values);
    String literal = column.kind == Kind.LIST ? text : "'" + text + "'";
    return "CAST(" + (dice.oneIn(5) ? "NULL" : literal) + " AS " + column.type + ")";
  }
}
