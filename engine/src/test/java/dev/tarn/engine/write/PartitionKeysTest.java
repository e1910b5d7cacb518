package dev.tarn.engine.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Result;
import dev.tarn.engine.TestEngine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The types and values of the keys in the names of partition folders. */
class PartitionKeysTest {
  private final TestEngine engine = new TestEngine(Map.of("timezone", "America/New_York"));
  @TempDir Path folder;

  @AfterEach
  void close() {
    engine.close();
  }

  private String typeOfKey() {
    try (Result result = engine.session().execute("SELECT k FROM '" + folder + "'")) {
      return result.columns().getFirst().type().toString();
    }
  }

  private List<String> rows(String query) {
    return engine.rows(query.replace("FILES", "'" + folder + "'"));
  }

  /** Makes a folder for each value, with files that say nothing of the key. */
  private void writeByHand(String values) {
    int id = 0;
    for (String value : values.split(";", -1)) {
      engine.rows("COPY (SELECT %d AS id) TO '%s/k=%s/a.parquet'".formatted(++id, folder, value));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BOOLEAN | true;false
          TINYINT | -128;127
          SMALLINT | -32768;7
          INTEGER | 2147483647;0
          BIGINT | -9223372036854775808;1
          HUGEINT | -170141183460469231731687303715884105727;1
          DECIMAL(10,2) | 9;10.25;-0.5
          DECIMAL(38,38) | 0;0.00000000000000000000000000000000000001
          REAL | 0.1;1e30;1e-40;NaN;-Infinity
          DOUBLE | 0.1;1e300;5e-324;NaN;Infinity;2
          DOUBLE | -0.0;1
          DOUBLE | 0.0;-0.0
          VARCHAR | 1;2;10
          VARCHAR | 007;7
          VARCHAR | 2024-01-01;2024-01-02
          VARCHAR | NULL;;a=b/c;__HIVE_DEFAULT_PARTITION__
          JSON | null;[1];"a"
          UUID | 00000000-0000-0000-0000-000000000001;ffffffff-0000-0000-0000-000000000001
          DATE | 0001-01-01;12345-06-07;2024-02-29
          TIME | 00:00:00;23:59:59.999999
          TIME_NS | 01:02:00;01:02:03.000000001
          TIMESTAMP | 2024-03-10 02:30:00;0001-01-01 00:00:00.5;12345-01-01 00:00:00
          TIMESTAMP_NS | 2024-01-01 00:00:00;1969-12-31 23:59:59.999999999
          TIMESTAMPTZ | 2024-11-03 01:30:00-04;2024-11-03 01:30:00-05;12345-01-01 00:00:00
          TIMESTAMPTZ_NS | 2024-01-01 00:00:00.000000001;2024-01-01 00:00:00
          """)
  void whatIsWrittenIsReadBack(String type, String values) {
    rows(
        Stream.of(values.split(";", -1))
            .map(value -> "('%s'::%s)".formatted(value, type))
            .collect(
                Collectors.joining(
                    ", ",
                    "CREATE TABLE t AS SELECT row_number() OVER () AS id, k FROM (VALUES ",
                    ", (NULL)) v(k)")));
    rows("COPY t TO FILES (FORMAT parquet, PARTITION_BY k)");
    assertThat(typeOfKey()).isEqualTo(type);
    String all = "SELECT id, k, k IS NULL, rank() OVER (ORDER BY k) FROM %s ORDER BY id";
    assertThat(rows(all.formatted("FILES"))).isEqualTo(rows(all.formatted("t")));
    String some =
        "SELECT id FROM %%s WHERE k = '%s' ORDER BY id".formatted(values.split(";", -1)[0]);
    assertThat(rows(some.formatted("FILES"))).isEqualTo(rows(some.formatted("t"))).isNotEmpty();
    rows("COPY (FROM t WHERE k IS NULL) TO FILES (FORMAT parquet, PARTITION_BY k, OVERWRITE)");
    assertThat(typeOfKey()).isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1;2.5;10 | DECIMAL(18,1) | 1.0;2.5;10.0
          9.00;10.25;NULL | DECIMAL(18,2) | 9.00;10.25;NULL
          1;18446744073709551616 | DECIMAL(38,0) | 1;18446744073709551616
          0.5;1.0E10;1e-05 | DOUBLE | 0.5;10000000000.0;1e-05
          01;02;10 | VARCHAR | 01;02;10
          007;7 | VARCHAR | 007;7
          1.9;1.10 | VARCHAR | 1.9;1.10
          1;1.0 | VARCHAR | 1;1.0
          12e3;1E5 | VARCHAR | 12e3;1E5
          -0.0;1.0 | DOUBLE | -0.0;1.0
          %E9;%E8 | VARCHAR | %E9;%E8
          """)
  void otherWritersKeysGetATypeThatLosesNothing(String names, String type, String values) {
    writeByHand(names);
    assertThat(typeOfKey()).isEqualTo(type);
    assertThat(rows("SELECT k FROM FILES ORDER BY id")).containsExactly(values.split(";", -1));
  }

  @Test
  void paddedDigitsAreNumbersWhereTextWouldBeAnError() {
    writeByHand("01;02;10;__HIVE_DEFAULT_PARTITION__");
    rows("CREATE VIEW v AS FROM FILES");
    for (String query :
        List.of(
            "SELECT k FROM FILES WHERE k = 2",
            "SELECT k FROM FILES WHERE k = '02'",
            "SELECT k FROM FILES WHERE k LIKE '02%'",
            "SELECT k FROM FILES WHERE k BETWEEN 1.5 AND 9",
            "SELECT k FROM FILES WHERE k IN (2, 3)",
            "SELECT k FROM FILES WHERE k IN (2, id + 1)",
            "SELECT k FROM FILES WHERE k IN (SELECT 2)",
            "SELECT k FROM FILES WHERE (2024, k) > (2024, 1) AND 3 > k",
            "SELECT k FROM FILES WHERE CASE k WHEN 2 THEN true END",
            "SELECT k FROM FILES WHERE make_date(2024, k, 1) = '2024-02-01'",
            "SELECT f.k FROM FILES f JOIN (SELECT 2 AS k) USING (k)",
            "SELECT k FROM v GROUP BY k HAVING k + 1 = 3",
            "WITH w AS (SELECT k AS m FROM v) SELECT m FROM w WHERE m = 2")) {
      assertThat(rows(query)).as(query).containsExactly("02");
    }
    assertThat(rows("SELECT sum(k), max(k) FROM FILES")).containsExactly("13 | 10");
    assertThat(String.join("\n", rows("EXPLAIN ANALYZE SELECT id FROM FILES WHERE k > 2")))
        .containsPattern("files skipped\\W+3");
    writeByHand("x");
    assertThatThrownBy(() -> rows("SELECT id FROM FILES WHERE k = 2"))
        .hasMessageContaining("VARCHAR");
  }

  @Test
  void writesOfDifferentTypesAndForeignFoldersAreReadTogether() {
    rows(
        "COPY (SELECT 1 AS id, 1::TINYINT AS k) TO '%s/a' (FORMAT parquet, PARTITION_BY k)"
            .formatted(folder));
    rows(
        "COPY (SELECT 2 AS id, 2.5 AS k) TO '%s/b' (FORMAT parquet, PARTITION_BY k)"
            .formatted(folder));
    assertThat(typeOfKey()).isEqualTo("DECIMAL(4,1)");
    writeByHand("0.125");
    assertThat(rows("SELECT k FROM FILES ORDER BY k")).containsExactly("0.125", "1.000", "2.500");
  }
}
