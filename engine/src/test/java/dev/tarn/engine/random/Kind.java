package dev.tarn.engine.random;

import java.util.List;

/** A family of types whose values can stand in for each other in a random query. */
enum Kind {
  INTEGER("INTEGER", "0", "1", "2", "3", "(-1)", "7"),
  DECIMAL("DECIMAL(12,2)", "0.00", "1.50", "2.00", "(-0.25)"),
  DOUBLE("DOUBLE", "CAST(0 AS DOUBLE)", "CAST(1.5 AS DOUBLE)", "CAST(-2 AS DOUBLE)"),
  TEXT(
      "VARCHAR",
      "CAST('' AS VARCHAR)",
      "CAST('a' AS VARCHAR)",
      "CAST('b' AS VARCHAR)",
      "CAST('é' AS VARCHAR)"),
  BOOLEAN("BOOLEAN", "TRUE", "FALSE"),
  DATE("DATE", "DATE '2024-02-29'", "DATE '1969-12-31'"),
  TIMESTAMP("TIMESTAMP", "TIMESTAMP '2024-02-29 00:00:00'", "TIMESTAMP '1969-12-31 23:59:59.5'"),
  LIST("INTEGER[]", "[1, 2]", "[0]"),
  INTERVAL("INTERVAL", "INTERVAL '1 month'", "INTERVAL '30 days'", "INTERVAL '24 hours'"),
  STRUCT(
      "STRUCT(a INTEGER, x DOUBLE)",
      "{'a': 1, 'x': CAST(0 AS DOUBLE)}",
      "{'a': 2, 'x': CAST(1.5 AS DOUBLE)}");

  private final String type;
  private final String literals;

  Kind(String type, String... literals) {
    this.type = type;
    this.literals = String.join(";", literals);
  }

  /** Whether PostgreSQL and Spark have this kind too, and all drivers return it alike. */
  boolean isPortable() {
    return this != INTERVAL && this != STRUCT;
  }

  List<String> literals() {
    return List.of(literals.split(";"));
  }

  String nullValue() {
    return "CAST(NULL AS " + type + ")";
  }
}
