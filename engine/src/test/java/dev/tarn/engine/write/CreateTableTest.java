package dev.tarn.engine.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.engine.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** CREATE TABLE where its name or its location is taken. */
class CreateTableTest {
  private final TestEngine tarn = new TestEngine();
  @TempDir Path folder;

  @AfterEach
  void close() {
    tarn.close();
  }

  private void create(String name, String format, int value) {
    tarn.rows(
        "CREATE TABLE %s USING %s LOCATION '%s' PARTITIONED BY (k) AS SELECT %d AS n, 'a' AS k"
            .formatted(name, format, folder, value));
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta"})
  void aTableIsNotCreatedInsideAnother(String format) {
    create("t", format, 1);
    String inner =
        "CREATE TABLE u USING delta LOCATION '%s/data/new/u' AS SELECT 2 AS n".formatted(folder);
    assertThatThrownBy(() -> tarn.rows(inner)).hasMessageContaining("is inside");
    assertThat(folder.resolve("data/new")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta", "parquet"})
  void aTableInMemoryDoesNotReplaceATableInFiles(String format) {
    create("t", format, 1);
    assertThatThrownBy(() -> tarn.rows("CREATE OR REPLACE TABLE t AS SELECT 2 AS n"))
        .hasMessageContaining("with a table in memory");
    assertThatThrownBy(() -> tarn.rows("CREATE OR REPLACE TABLE t (n INTEGER)"))
        .hasMessageContaining("with a table in memory");
    assertThat(tarn.rows("SELECT n FROM t")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta", "parquet"})
  void ifNotExistsTakesOnlyATableOfItsFormat(String format) {
    create("t", format, 1);
    create("IF NOT EXISTS same", format, 2);
    assertThat(tarn.rows("SELECT n FROM same")).containsExactly("1");
    String other = format.equals("delta") ? "iceberg" : "delta";
    assertThatThrownBy(() -> create("IF NOT EXISTS mistaken", other, 3))
        .hasMessageContaining("it holds");
    assertThat(tarn.rows("SHOW TABLES")).containsExactly("same", "t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta", "parquet"})
  void ifNotExistsDoesNotTakeOtherFilesForATable(String format) throws IOException {
    Files.writeString(folder.resolve("README"), "Notes");
    assertThatThrownBy(() -> create("IF NOT EXISTS t", format, 1))
        .hasMessageContaining(folder.toString());
    assertThat(tarn.rows("SHOW TABLES")).isEmpty();
  }
}
