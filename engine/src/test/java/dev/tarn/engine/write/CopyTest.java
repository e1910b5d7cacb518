package dev.tarn.engine.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.engine.TestEngine;
import dev.tarn.testkit.Answer;
import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What COPY does with large inputs, with little memory, and with what it may not touch. */
class CopyTest {
  @TempDir Path folder;

  private String at(String name) {
    return Sql.literal(folder.resolve(name));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  private static void assertFails(TestEngine tarn, String sql, SqlState state) {
    assertThatThrownBy(() -> tarn.rows(sql))
        .isInstanceOfSatisfying(
            TarnException.class, e -> assertThat(e.state()).as(e.getMessage()).isEqualTo(state));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "i % 10 = 0", "i / 70000 % 3 <> 1 OR i % 1000 = 0"})
  void rowsKeepTheOrderOfTheQueryThroughLargeAndSmallMorsels(String condition) {
    try (TestEngine tarn = new TestEngine()) {
      tarn.rows(
          "COPY (FROM range(500000) r(i)) TO %s (ROW_GROUP_SIZE 40000)"
              .formatted(at("in.parquet")));
      long rows =
          tarn.session()
              .execute(
                  "COPY (FROM %s WHERE %s) TO %s"
                      .formatted(at("in.parquet"), condition, at("out.parquet")))
              .finish();
      assertThat(tarn.rows("SELECT count(*) FROM range(500000) r(i) WHERE " + condition))
          .containsExactly("" + rows);
      assertThat(
              tarn.rows(
                  "SELECT count(*) FROM (SELECT file_row_number + 1 = row_number() OVER (ORDER BY i) AS in_place FROM read_parquet(%s, file_row_number => true)) WHERE in_place"
                      .formatted(at("out.parquet"))))
          .containsExactly("" + rows);
    }
  }

  @Test
  void aThousandPartitionsGetOneFileEachUnderASmallLimit() throws IOException {
    try (TestEngine tarn = new TestEngine(Map.of("memory_limit", "64MB"))) {
      String rows =
          "SELECT i, i * 7919 % 1000 AS part, repeat('x', 300) || i AS text, [i, i] AS items FROM range(200000) r(i)";
      tarn.rows("COPY (%s) TO %s (FORMAT parquet, PARTITION_BY part)".formatted(rows, at("parts")));
      assertThat(files()).hasSize(1000);
      String check = "SELECT count(*), sum(i * part), sum(length(text)), sum(items[2]) FROM ";
      assertThat(tarn.rows(check + at("parts"))).isEqualTo(tarn.rows(check + "(" + rows + ")"));
    }
  }

  @Test
  void valuesLargerThanAPageAndAFileLargerThanTheLimit() {
    try (TestEngine tarn = new TestEngine(Map.of("memory_limit", "64MB", "batch_size", "4"))) {
      tarn.rows(
          "COPY (SELECT repeat('x', 1200000) || i AS text FROM range(70) r(i)) TO %s (COMPRESSION uncompressed)"
              .formatted(at("large.parquet")));
      assertThat(tarn.rows("SELECT sum(substr(text, 1200001)::INT) FROM " + at("large.parquet")))
          .containsExactly("2415");
    }
  }

  @Test
  void aWideTableFitsASmallLimit() {
    try (TestEngine tarn = new TestEngine(Map.of("memory_limit", "96MB"))) {
      String columns =
          IntStream.range(0, 400)
              .mapToObj(i -> "range + %d AS c%d".formatted(i, i))
              .collect(Collectors.joining(", "));
      tarn.rows("COPY (SELECT %s FROM range(10000)) TO %s".formatted(columns, at("wide.parquet")));
      assertThat(tarn.rows("SELECT sum(c399 - c0) FROM " + at("wide.parquet")))
          .containsExactly("3990000");
    }
  }

  @Test
  void aFailedWriteLeavesNothing() throws IOException {
    try (TestEngine tarn = new TestEngine()) {
      String rows =
          "COPY (SELECT i % 50 AS part, 1 / (i - 299999) AS n FROM range(300000) r(i)) TO ";
      assertFails(tarn, rows + at("one.parquet"), SqlState.DIVISION_BY_ZERO);
      assertFails(
          tarn,
          rows + at("parts") + " (FORMAT parquet, PARTITION_BY part)",
          SqlState.DIVISION_BY_ZERO);
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void partitionValuesStayInsideTheTarget() throws IOException {
    try (TestEngine tarn = new TestEngine()) {
      tarn.rows(
          "COPY (SELECT 1 AS n, unnest(['..', '/../../x', '\\..\\y', '.', '%2E%2E']) AS \"../k\") TO "
              + at("a/b")
              + " (FORMAT parquet, PARTITION_BY \"../k\")");
      assertThat(files())
          .hasSize(5)
          .allMatch(file -> file.getParent().getParent().equals(folder.resolve("a/b")));
      assertThat(tarn.rows("SELECT \"../k\" FROM " + at("a/b")))
          .containsExactlyInAnyOrder("..", "/../../x", "\\..\\y", ".", "%2E%2E");
    }
  }

  @Test
  void theTextNullStaysTextAmongNumbers() {
    try (TestEngine tarn = new TestEngine()) {
      tarn.rows(
          "COPY (SELECT 1 AS n, unnest(['1', 'NULL']) AS k) TO %s (FORMAT parquet, PARTITION_BY k)"
              .formatted(at("parts")));
      assertThat(tarn.rows("SELECT count(k) FROM " + at("parts"))).containsExactly("2");
    }
  }

  @Test
  void aPartitionedTableHasTheColumnsOfItsQuery() {
    try (TestEngine tarn = new TestEngine()) {
      String query = "SELECT true AS flag, '12' AS code, 1.50 AS price, 5 AS n";
      tarn.rows(
          "CREATE TABLE t USING parquet LOCATION %s PARTITIONED BY (price, flag, code) AS %s"
              .formatted(at("t"), query));
      assertThat(tarn.rows("DESCRIBE t")).isEqualTo(tarn.rows("DESCRIBE " + query));
      assertThat(tarn.rows("FROM t")).isEqualTo(tarn.rows(query));
    }
  }

  @Test
  void duckDbReadsPartitions() throws SQLException {
    try (TestEngine tarn = new TestEngine();
        Connection duck = DuckDb.connect()) {
      String rows =
          "SELECT i, DATE '2024-01-01' + (i % 2)::INT AS day, ['a/b', 'c d+é%', NULL, 'NULL'][1 + i / 2] AS word FROM range(8) r(i)";
      tarn.rows(
          "COPY (%s) TO %s (FORMAT parquet, PARTITION_BY (day, word))"
              .formatted(rows, at("parts")));
      assertThat(
              Answer.of(duck, "FROM " + at("parts/*/*/*.parquet"))
                  .differenceFrom(tarn.answer(rows), false))
          .isEmpty();
    }
  }

  @Test
  void overwriteRemovesNothingButParquetFilesAndFollowsNoLinkToDoSo() throws IOException {
    try (TestEngine tarn = new TestEngine()) {
      String copy =
          "COPY (SELECT 1 AS n, 2 AS k) TO %s (FORMAT parquet, PARTITION_BY k, OVERWRITE)";
      tarn.rows(copy.formatted(at("target")));
      tarn.rows(copy.formatted(at("other")));
      Files.createSymbolicLink(folder.resolve("target/link"), folder.resolve("other"));
      Path notes = Files.writeString(folder.resolve("target/notes.txt"), "mine");
      assertFails(tarn, copy.formatted(at("target")), SqlState.WRONG_OBJECT_TYPE);
      Files.delete(notes);
      tarn.rows(copy.formatted(at("target")));
      assertThat(files()).hasSize(2);
      assertThat(tarn.rows("FROM " + at("other"))).containsExactly("1 | 2");
    }
  }

  @Test
  void restrictionsApplyToEveryWrite() throws IOException {
    String create = "CREATE TABLE %s USING iceberg LOCATION %s AS SELECT 1 AS n";
    try (TestEngine tarn = new TestEngine()) {
      tarn.rows(create.formatted("t", at("in/t")));
      tarn.rows("SET allowed_locations = " + at("in"));
      List<Path> before = files();
      assertFails(tarn, "COPY t TO " + at("out.parquet"), SqlState.ACCESS_DENIED);
      assertFails(
          tarn,
          "COPY t TO " + at("in/../parts") + " (FORMAT parquet, PARTITION_BY n)",
          SqlState.ACCESS_DENIED);
      assertFails(tarn, create.formatted("u", at("u")), SqlState.ACCESS_DENIED);
      tarn.rows("SET read_only = true");
      for (String write :
          List.of(
              "COPY t TO " + at("in/t.parquet"),
              create.formatted("u", at("in/u")),
              "INSERT INTO t VALUES (2)",
              "INSERT OVERWRITE t VALUES (2)",
              "DELETE FROM t",
              "UPDATE t SET n = 2",
              "MERGE INTO t USING range(1) ON true WHEN MATCHED THEN DELETE")) {
        assertFails(tarn, write, SqlState.READ_ONLY);
      }
      assertThat(files()).isEqualTo(before);
      assertThat(tarn.rows("FROM t")).containsExactly("1");
    }
  }

  @Test
  void jdbcReportsEachStatementsRows() throws SQLException {
    try (TestEngine tarn = new TestEngine();
        var statement = tarn.connection().createStatement()) {
      assertThat(
              statement.executeUpdate(
                  "CREATE TABLE t USING iceberg LOCATION %s AS FROM range(10) r(n)"
                      .formatted(at("t"))))
          .isEqualTo(10);
      assertThat(statement.executeUpdate("INSERT INTO t VALUES (10), (11)")).isEqualTo(2);
      assertThat(statement.executeUpdate("UPDATE t SET n = -n WHERE n > 8")).isEqualTo(3);
      assertThat(
              statement.executeUpdate(
                  "MERGE INTO t USING range(7, 11) ON n = range WHEN MATCHED AND n = 7 THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (range)"))
          .isEqualTo(3);
      try (var delete = tarn.connection().prepareStatement("DELETE FROM t WHERE n < ?")) {
        delete.setInt(1, 1);
        assertThat(delete.executeUpdate()).isEqualTo(4);
      }
      assertThat(statement.execute("COPY t TO " + at("t.parquet"))).isFalse();
      assertThat(statement.getUpdateCount()).isEqualTo(9);
    }
  }
}
