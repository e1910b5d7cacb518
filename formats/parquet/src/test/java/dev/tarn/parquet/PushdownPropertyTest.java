package dev.tarn.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.storage.Entry;
import dev.tarn.storage.Storage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Random filters and deletes on random files give the rows that plain Java finds, with pushdown on
 * and off.
 */
class PushdownPropertyTest extends ScanTester {
  private static final int POSITION = 4;

  private final Storage storage = new Storage();
  private final ParquetReader reader = new ParquetReader(storage);

  private record FileWithDeletes(Entry file, BitSet deleted) implements DataFile {
    @Override
    public PrimitiveIterator.OfLong deletedPositions(Allocator memory) {
      return deleted.stream().asLongStream().iterator();
    }
  }

  @Test
  void someFiles() {
    IntStream.range(0, 25).forEach(this::check);
  }

  @Test
  @Tag("slow")
  void manyFiles() {
    IntStream.range(25, 1000).forEach(this::check);
  }

  private void check(int seed) {
    Random random = new Random(seed * 7919L);
    RandomFile data =
        RandomFile.write(file(), random, RandomFile.pick(random, 1, 70, 700, 700, 6000), true);
    Entry entry = storage.file(file().toString());
    List<TableColumn> columns = new ArrayList<>(reader.fields(entry, pool));
    columns.add(TableColumn.POSITION);
    for (int query = 0; query < 5; query++) {
      batchSize = RandomFile.pick(random, 3, 100, 1024, Batch.MAX_ROWS);
      threads = 1 + random.nextInt(2);
      BitSet deleted = new BitSet();
      random
          .ints(RandomFile.pick(random, 0, 0, 5, 500), 0, data.rows().size())
          .forEach(deleted::set);
      List<TestFilter> filters =
          random
              .ints(Math.min(query, 3), 0, POSITION)
              .mapToObj(column -> TestFilter.of(column, data.domain(column, random)))
              .toList();
      List<Integer> outputs =
          IntStream.rangeClosed(0, POSITION)
              .filter(column -> filters.isEmpty() || random.nextInt(4) > 0)
              .boxed()
              .toList();
      List<String> expected =
          IntStream.range(0, data.rows().size())
              .filter(row -> passes(data, row, deleted, filters))
              .mapToObj(
                  row ->
                      text(
                          outputs.stream()
                              .map(
                                  column ->
                                      column == POSITION ? row : data.rows().get(row).get(column))
                              .toList()))
              .toList();
      // It can fail, so it must see no row that is deleted or that an earlier filter rejects.
      TestFilter last =
          new TestFilter(
              POSITION,
              Domain.ALL,
              true,
              false,
              row -> {
                assertThat(passes(data, ((Long) row).intValue(), deleted, filters)).isTrue();
                return true;
              });
      for (List<TestFilter> pushed :
          List.of(
              filters,
              Stream.concat(filters.stream(), Stream.of(last)).toList(),
              filters.stream().map(TestFilter::opaque).toList())) {
        List<List<Object>> rows =
            rows(
                request ->
                    reader.scan(
                        columns, List.of(new FileWithDeletes(entry, deleted)), request, pool),
                outputs,
                pushed);
        assertThat(rows.stream().map(ScanTester::text).toList())
            .as("seed %d, query %d", seed, query)
            .isEqualTo(expected);
      }
    }
  }

  private static boolean passes(
      RandomFile data, int row, BitSet deleted, List<TestFilter> filters) {
    return !deleted.get(row)
        && filters.stream()
            .allMatch(filter -> filter.test().test(data.rows().get(row).get(filter.column())));
  }
}
