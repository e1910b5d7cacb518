package dev.tarn.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.table.Domain;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tables of several files. */
class FoldersTest extends ScanTester {
  private void writeOneRowIn(String... folders) {
    for (int i = 0; i < folders.length; i++) {
      Fixtures.writeIds(folder.resolve(folders[i]).resolve("part"), i, 1);
    }
  }

  @Test
  void partitionValuesAreUnescapedOnce() {
    writeOneRowIn("k=x%2Fy", "k=c++", "k=50%25", "k=__HIVE_DEFAULT_PARTITION__", "k=9%", "k=%2541");
    List<String> values = Arrays.asList("x/y", "c++", "50%", null, "9%", "%41");
    for (int i = 0; i < values.size(); i++) {
      TestFilter filter =
          values.get(i) == null
              ? TestFilter.of(1, Domain.ONLY_NULL)
              : TestFilter.equal(1, values.get(i));
      assertThat(read(folder, filter)).isEqualTo("[[%d, %s]]".formatted(i, values.get(i)));
      assertThat(figures).containsEntry("files read", 1L).containsEntry("files skipped", 5L);
    }
  }

  @Test
  void partitionsHaveTheTypeOfAllTheirValues() {
    writeOneRowIn(
        "n=-1/day=2024-02-29/code=007/at=2024-01-01 10%3A00%3A00", "n=NULL/day=2023-01-01/code=8");
    assertThat(Field.types(open(folder).columns()))
        .hasToString("[BIGINT, TIMESTAMP, VARCHAR, DATE, BIGINT]");
    assertThat(read(folder))
        .isEqualTo("[[0, 2024-01-01T10:00, 007, 2024-02-29, -1], [1, null, 8, 2023-01-01, null]]");
    assertThat(open(folder, Map.of("hive_partitioning", false)).columns()).hasSize(1);
  }

  @Test
  void markersAndHiddenFilesAreIgnored() throws IOException {
    writeOneRowIn("a", "_temporary/0", ".staging");
    Files.writeString(folder.resolve("_SUCCESS"), "");
    Files.writeString(folder.resolve("a/.part.crc"), "crc");
    assertThat(read(folder)).isEqualTo("[[0]]");
    assertThat(read(folder + "/**/*")).isEqualTo("[[0]]");
  }

  @Test
  void aListMayMixFilesFoldersAndGlobs() {
    writeOneRowIn("a[1]", "b", "c1", "c2");
    Table table =
        open(
            List.of(folder + "/b", folder + "/a[1]/part", folder + "/c?/p*"),
            Map.of("filename", true, "file_row_number", true));
    assertThat(text(rows(table)).replace(folder.toString(), ""))
        .isEqualTo("[[1, /b/part, 0], [0, /a[1]/part, 0], [2, /c1/part, 0], [3, /c2/part, 0]]");
  }

  @Test
  void columnsAndFieldsAreMatchedByName() {
    Fixtures.write(
        folder.resolve("1"),
        "required int32 a; optional group s { required float x; }",
        row -> row.append("a", 1).addGroup("s").add(0, 0.5f),
        row -> row.add(0, 2));
    Fixtures.write(
        folder.resolve("2"),
        "required binary b (STRING); required int64 A; optional group s { required int32 y; required double x; }",
        row ->
            row.append("b", "new")
                .append("A", 1L << 40)
                .addGroup("s")
                .append("y", 3)
                .append("x", 0.1));
    assertThat(Field.types(open(folder).columns()))
        .hasToString("[BIGINT, STRUCT(x DOUBLE, y INTEGER), VARCHAR]");
    assertThat(read(folder))
        .isEqualTo("[[1, [0.5, null], null], [2, null, null], [1099511627776, [0.1, 3], new]]");
    assertThat(read(folder, TestFilter.equal(2, "new")))
        .isEqualTo("[[1099511627776, [0.1, 3], new]]");
    assertThat(figures).containsEntry("files skipped", 1L);
  }

  @Test
  void typesWithNoUnionNameTheFileAndTheColumn() {
    Fixtures.writeIds(folder.resolve("1"), 0, 1);
    Fixtures.write(folder.resolve("2"), "required boolean id;", row -> row.add(0, true));
    assertThat(open(folder).rowCount()).isEqualTo(2);
    assertThatThrownBy(() -> read(folder))
        .hasMessageContainingAll("\"id\"", folder + "/2", "BOOLEAN", "BIGINT");
  }

  @Test
  void manyFilesAreOpenedByTheWorkers() {
    writeOneRowIn(IntStream.range(100, 130).mapToObj(i -> "k=" + i).toArray(String[]::new));
    threads = 2;
    assertThat(read(folder, TestFilter.above(0, 27L))).isEqualTo("[[28, 128], [29, 129]]");
    limit = 2;
    assertThat(read(folder)).isEqualTo("[[0, 100], [1, 101]]");
  }

  @Test
  void aTableFolderIsRefused() throws IOException {
    writeOneRowIn("table");
    Files.createDirectory(folder.resolve("table/_delta_log"));
    assertThatThrownBy(() -> open(folder.resolve("table"))).hasMessageContaining("delta_scan");
    assertThatThrownBy(() -> open(folder)).hasMessageContaining("delta_scan");
    Files.move(folder.resolve("table/_delta_log"), folder.resolve("table/metadata"));
    Files.writeString(folder.resolve("table/metadata/v1.metadata.json"), "{}");
    assertThatThrownBy(() -> open(folder.resolve("table"))).hasMessageContaining("iceberg_scan");
  }
}
