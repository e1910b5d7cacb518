package dev.tarn.remote.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.engine.TestEngine;
import dev.tarn.testkit.Answer;
import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import dev.tarn.tpch.TpchData;
import dev.tarn.tpch.TpchQueries;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TpchTest extends SparkFixture {
  private static final double SCALE = 0.01;
  private static final List<String> FORMATS = List.of("parquet", "iceberg", "delta");
  @TempDir static Path folder;
  private static Connection duckDb;

  @BeforeAll
  static void generate() throws IOException, SQLException {
    TpchData.generate(SCALE, folder);
    duckDb = DuckDb.connect();
    try (TestEngine writer = new TestEngine()) {
      for (String table : TpchData.TABLES) {
        Sql.createView(duckDb, table, TpchData.file(folder, table));
        for (String format : FORMATS.subList(1, FORMATS.size())) {
          writer.rows(
              "CREATE TABLE %s_%s USING %1$s LOCATION '%s' AS FROM '%s'"
                  .formatted(format, table, location(table, format), TpchData.file(folder, table)));
        }
      }
    }
  }

  private static Path location(String table, String format) {
    return folder.resolve(table + "." + format);
  }

  @AfterAll
  static void closeOracle() throws SQLException {
    duckDb.close();
  }

  static Stream<Arguments> queries() {
    return FORMATS.stream()
        .flatMap(
            format ->
                IntStream.rangeClosed(1, TpchQueries.COUNT)
                    .mapToObj(number -> Arguments.of(format, number)));
  }

  @ParameterizedTest(name = "{0} q{1}")
  @MethodSource("queries")
  void givesDuckDbsAnswer(String format, int number) throws SQLException {
    String query = Sql.breakTies(duckDb, TpchQueries.text(number, SCALE));
    TpchData.TABLES.forEach(
        table ->
            tarn.rows("CREATE VIEW %s AS FROM '%s'".formatted(table, location(table, format))));
    Sql.execute(tarn.connection(), "SET executor = 'spark'");
    assertThat(tarn.answer(query).differenceFrom(Answer.of(duckDb, query), true)).isEmpty();
    // What is sent does not depend on the format, so each query's plan is checked for one.
    if (format.equals(FORMATS.get(number % FORMATS.size()))) {
      assertSentWhole(query);
    }
  }
}
