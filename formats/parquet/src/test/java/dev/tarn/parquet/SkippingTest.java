package dev.tarn.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.api.table.Domain;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.junit.jupiter.api.Test;

/** What a scan leaves unread, as its figures show. */
class SkippingTest extends ScanTester {
  private static final int ROWS = 40_000;

  /** Four row groups of ten pages. The ids ascend, and the other columns are scattered. */
  private Table write(Consumer<ExampleParquetWriter.Builder> settings) {
    Fixtures.write(
        file(),
        "required int64 id; required int64 even; required binary kind (STRING); optional group pair { required int64 a; required int64 b; }",
        settings.andThen(
            writer -> writer.withRowGroupRowCountLimit(ROWS / 4).withPageRowCountLimit(ROWS / 40)),
        ROWS,
        (group, row) ->
            group
                .append("id", (long) row)
                .append("even", row * 7919L % ROWS * 2)
                .append("kind", row % 2 == 0 ? "a" : "z")
                .addGroup("pair")
                .append("a", (long) row)
                .append("b", -(long) row));
    return open(file());
  }

  @Test
  void statisticsAndThePageIndexLeaveOnePageOfEachColumn() {
    assertThat(text(rows(write(_ -> {}), TestFilter.equal(0, 25_501L))))
        .isEqualTo("[[25501, 44838, z, [25501, -25501]]]");
    assertThat(figures)
        .containsEntry("row groups read", 1L)
        .containsEntry("row groups skipped", 3L)
        .containsEntry("pages read", 5L)
        .containsEntry("pages skipped", 195L);
    assertThat(figures.get("bytes skipped")).isGreaterThan(8 * figures.get("bytes read"));
  }

  @Test
  void aBloomFilterExcludesAValueWithinTheBounds() {
    assertThat(
            rows(
                write(writer -> writer.withBloomFilterEnabled("even", true)),
                TestFilter.equal(1, 30_001L)))
        .isEmpty();
    assertThat(figures).containsEntry("row groups read", 0L);
  }

  @Test
  void aDictionaryWithNoPassingEntrySparesAllPages() {
    assertThat(rows(write(_ -> {}), TestFilter.equal(2, "m"))).isEmpty();
    assertThat(figures).containsEntry("pages read", 0L);
  }

  @Test
  void onlyTheWantedFieldOfAStructIsRead() {
    Table table = write(_ -> {});
    List<Field> narrowed = new ArrayList<>(table.columns());
    narrowed.set(3, new Field("pair", new StructType(List.of(new Field("b", ScalarType.BIGINT)))));
    assertThat(text(rows(table.narrow(narrowed)::scan, List.of(3), List.of()).get(7)))
        .isEqualTo("[[-7]]");
    assertThat(figures).containsEntry("pages read", 40L);
  }

  @Test
  void countingAndLimitsReadNoMoreThanTheyMust() {
    Table table = write(_ -> {});
    assertThat(rows(table::scan, List.of(), List.of())).hasSize(ROWS);
    assertThat(figures).containsEntry("bytes read", 0L);
    limit = 5;
    threads = 2;
    assertThat(rows(table::scan, List.of(0), List.of())).hasSize(5);
    assertThat(figures).containsEntry("pages read", 1L);
  }

  @Test
  void theFewRowsOfManyWindowsShareABatch() {
    TestFilter rare =
        new TestFilter(0, Domain.ALL, false, false, id -> id != null && (Long) id % 1000 == 0);
    assertThat(rows(write(_ -> {}), rare)).hasSize(40);
    assertThat(batches).containsExactly(10, 10, 10, 10);
  }

  @Test
  void aHintThatRejectsNothingIsMostlyLeftOut() {
    AtomicInteger tested = new AtomicInteger();
    batchSize = 256;
    assertThat(
            rows(
                write(_ -> {}),
                new TestFilter(0, Domain.ALL, false, true, _ -> tested.incrementAndGet() > 0)))
        .hasSize(ROWS);
    assertThat(tested.get()).isLessThan(ROWS / 3);
  }

  @Test
  void theFilterThatRejectsMovesAhead() {
    AtomicInteger tested = new AtomicInteger();
    batchSize = 256;
    TestFilter useless =
        new TestFilter(0, Domain.ALL, false, false, _ -> tested.incrementAndGet() > 0);
    assertThat(rows(write(_ -> {}), useless, TestFilter.below(1, 800L))).hasSize(400);
    assertThat(tested.get()).isLessThan(ROWS / 2);
  }

  @Test
  void threadsShareOneLargeRowGroup() {
    Fixtures.writeIds(file(), 0, 100_000);
    threads = 2;
    AtomicInteger splits = new AtomicInteger();
    List<List<Object>> rows =
        rows(
            request -> {
              Scan scan = open(file()).scan(request);
              splits.set(scan.splitCount());
              return scan;
            },
            List.of(0),
            List.of());
    assertThat(splits).hasValue(2);
    assertThat(rows.stream().map(List::getFirst).toList())
        .isEqualTo(LongStream.range(0, 100_000).boxed().toList());
  }

  @Test
  void thePlannerGetsBoundsAndDistinctCounts() {
    Table table = write(_ -> {});
    assertThat(table.rowCount()).isEqualTo(ROWS);
    assertThat(table.statistics(0)).isEqualTo(new ColumnStatistics(0L, ROWS - 1L, Double.NaN, 0));
    assertThat(table.statistics(2)).isEqualTo(new ColumnStatistics("a", "z", 2, 0));
  }
}
