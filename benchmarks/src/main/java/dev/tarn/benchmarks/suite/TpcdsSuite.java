package dev.tarn.benchmarks.suite;

import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Collectors;

/** TPC-DS, whose 99 queries are 103 texts, since four have two parts. */
final class TpcdsSuite implements Suite {
  private static final int QUERY_COUNT = 99;
  private static final List<Table> TABLES =
      Table.getBaseTables().stream().filter(table -> table != Table.DBGEN_VERSION).toList();

  @Override
  public List<String> tables() {
    return TABLES.stream().map(Table::getName).toList();
  }

  @Override
  public void generate(double scale, Path folder, Writer writer) throws IOException, SQLException {
    if (writer != Writer.DUCKDB) {
      throw new IllegalArgumentException("TPC-DS is only written as DuckDB writes it");
    }
    Path text = Files.createDirectories(folder).resolve("table.tsv");
    try (Connection duckDb = DuckDb.connect()) {
      for (Table table : TABLES) {
        writeText(table, scale, text);
        String columns =
            Arrays.stream(table.getColumns())
                .map(TpcdsSuite::declaration)
                .collect(Collectors.joining(", "));
        Sql.execute(
            duckDb,
            "COPY (FROM read_csv(%s, delim = '\t', quote = '', header = false, auto_detect = false, columns = {%s})) TO %s"
                .formatted(
                    Sql.literal(text), columns, Sql.literal(Suite.file(folder, table.getName()))));
      }
    }
    Files.delete(text);
  }

  private static void writeText(Table table, double scale, Path file) throws IOException {
    Session session = Session.getDefaultSession().withScale(scale).withTable(table);
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      for (List<List<String>> rowAndChildren : Results.constructResults(table, session)) {
        out.write(
            rowAndChildren.getFirst().stream()
                .map(value -> Objects.toString(value, ""))
                .collect(Collectors.joining("\t", "", "\n")));
      }
    }
  }

  private static String declaration(Column column) {
    ColumnType type = column.getType();
    String name =
        switch (type.getBase()) {
          case IDENTIFIER -> "BIGINT";
          case CHAR, VARCHAR -> "VARCHAR";
          case DECIMAL ->
              "DECIMAL(%d,%d)"
                  .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
          case INTEGER, DATE, TIME -> type.getBase().name();
        };
    return column.getName() + ": " + Sql.literal(name);
  }

  @Override
  public SequencedMap<String, String> queries(double scale) {
    SequencedMap<String, String> queries = new LinkedHashMap<>();
    for (int number = 1; number <= QUERY_COUNT; number++) {
      for (String part : List.of("", "a", "b")) {
        String name = "q" + number + part;
        read(name).ifPresent(text -> queries.put(name, inStandardSql(text)));
      }
    }
    return queries;
  }

  private static Optional<String> read(String name) {
    try (InputStream text = TpcdsSuite.class.getResourceAsStream("/tpcds/" + name + ".sql")) {
      return text == null
          ? Optional.empty()
          : Optional.of(new String(text.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Undoes Spark's dialect, a column name that the generator spells otherwise, and an alias that
   * DuckDB reserves.
   */
  private static String inStandardSql(String text) {
    return text.replaceAll("--.*|;", "")
        .replace('`', '"')
        .replaceAll("(?i)interval (\\d+) days", "INTERVAL '$1' DAY")
        .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk")
        .replace(") at,", ") \"at\",")
        .strip();
  }
}
