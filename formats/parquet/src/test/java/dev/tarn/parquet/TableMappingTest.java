package dev.tarn.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Values;
import dev.tarn.api.table.Domain;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.storage.Entry;
import dev.tarn.storage.Storage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What table formats ask of the reader. */
class TableMappingTest extends ScanTester {
  private final Storage storage = new Storage();
  private final ParquetReader reader = new ParquetReader(storage);

  private record Described(
      Entry file, Map<Integer, Object> constants, List<ScanFilter> rowFilters, boolean matches)
      implements DataFile {
    @Override
    public boolean mayMatch(int column, Domain domain) {
      return matches;
    }
  }

  private static TableColumn column(
      int id, Type type, Object defaultValue, TableColumn... children) {
    return new TableColumn(
        "renamed", id, List.of("alias" + id), type, defaultValue, List.of(children));
  }

  private DataFile plain() {
    return () -> storage.file(file().toString());
  }

  private String scan(List<TableColumn> columns, List<DataFile> files, TestFilter... filters) {
    return text(
        rows(
            request -> reader.scan(columns, files, request, pool),
            IntStream.range(0, columns.size()).boxed().toList(),
            List.of(filters)));
  }

  @Test
  void fieldsAreFoundByIdAndOtherwiseHaveTheirDefault() {
    Fixtures.write(
        file(),
        "required int32 renamed = 1; optional group s = 2 { required int32 x = 3; }",
        row -> row.append("renamed", 10).addGroup("s").add(0, 20),
        row -> row.add(0, 11));
    Type struct = new StructType(List.of(new Field("y", ScalarType.VARCHAR)));
    List<TableColumn> columns =
        List.of(
            column(9, ScalarType.INTEGER, 5L),
            column(1, ScalarType.BIGINT, null),
            column(2, struct, null, column(4, ScalarType.VARCHAR, "added")));
    assertThat(scan(columns, List.of(plain()), TestFilter.equal(0, 5L)))
        .isEqualTo("[[5, 10, [added]], [5, 11, null]]");
    assertThat(scan(columns, List.of(plain()), TestFilter.of(0, Domain.ONLY_NULL))).isEqualTo("[]");
  }

  @Test
  void aFileWithNoIdsIsMatchedByAliases() {
    Fixtures.write(
        file(),
        "required int32 ALIAS1; required int32 renamed;",
        row -> row.append("ALIAS1", 1).append("renamed", 2));
    assertThat(
            scan(
                List.of(column(1, ScalarType.INTEGER, null), column(2, ScalarType.INTEGER, null)),
                List.of(plain())))
        .isEqualTo("[[1, null]]");
  }

  @Test
  void theTableSaysWhatATimestampMeans() {
    Fixtures.write(file(), "required int64 t (TIMESTAMP(MICROS,false));", row -> row.add(0, 0L));
    assertThat(
            scan(
                List.of(TableColumn.named("t", ScalarType.TIMESTAMPTZ)),
                List.of(plain()),
                TestFilter.equal(0, Instant.EPOCH)))
        .isEqualTo("[[1970-01-01T00:00:00Z]]");
    assertThatThrownBy(
            () ->
                scan(
                    List.of(TableColumn.named("t", new ListType(ScalarType.DATE))),
                    List.of(plain())))
        .hasMessageContainingAll(file().toString(), "TIMESTAMP cannot be read as DATE[]");
  }

  @Test
  void excludedFilesAreNotOpenedAndRowFiltersRunFirst() {
    Entry missing = Entry.immutableFile(folder + "/missing", 100);
    Entry present = storage.file(Fixtures.writeIds(file(), 0, 3).toString());
    List<DataFile> files =
        List.of(
            new Described(missing, Map.of(1, "a"), List.of(), true),
            new Described(missing, Map.of(1, "b"), List.of(), false),
            new Described(present, Map.of(1, "b"), List.of(TestFilter.above(0, 0L)), true));
    List<TableColumn> columns =
        List.of(
            TableColumn.named("id", ScalarType.BIGINT),
            TableColumn.named("part", ScalarType.VARCHAR));
    TestFilter dividing = new TestFilter(0, Domain.NOT_NULL, true, false, id -> 2 / (Long) id > 0);
    assertThat(scan(columns, files, dividing, TestFilter.equal(1, "b")))
        .isEqualTo("[[1, b], [2, b]]");
    assertThatThrownBy(() -> scan(columns, files)).hasMessageContaining(folder + "/missing");
  }

  @Test
  void aStreamGivesAllRowsOfAFile() {
    Entry entry = storage.file(Fixtures.writeIds(file(), 0, 5000).toString());
    try (BatchStream stream = reader.open(entry, reader.fields(entry, pool), pool)) {
      assertThat(stream.next().size()).isEqualTo(Batch.MAX_ROWS);
      assertThat(Values.get(stream.next().column(0), 903)).isEqualTo(4999L);
      assertThat(stream.next()).isNull();
    }
  }
}
