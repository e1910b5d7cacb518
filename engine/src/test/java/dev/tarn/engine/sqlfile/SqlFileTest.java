package dev.tarn.engine.sqlfile;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The harness must fail when it should. */
class SqlFileTest {
  @TempDir Path folder;

  @Test
  void reportsEveryKindOfDifference() throws SQLException {
    String wrong =
        """
        -- duckdb: SELECT 2
        SELECT 1;
        -- duckdb: VALUES (2), (1)
        SELECT * FROM (VALUES (1), (2)) t(x) ORDER BY x;
        -- duckdb: VALUES (1), (1)
        SELECT 1;
        -- duckdb: SELECT 1.0000001::DOUBLE
        SELECT 1::DOUBLE;
        -- error: 22012
        SELECT 1;
        -- error: 22012 other words
        SELECT 1 / 0;
        -- row: 2
        SELECT 1;
        -- rows: none
        SELECT 1;
        -- columns: x BIGINT
        SELECT 1 AS x;
        -- lacks: 1
        SELECT 1;
        """;
    assertThat(SqlFile.faults(wrong, folder)).hasSameSizeAs(Step.parse(wrong));
  }
}
