package dev.tarn.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanContext;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.table.Services;
import dev.tarn.api.table.Table;
import dev.tarn.api.table.TableFunction;
import dev.tarn.api.type.Type;
import dev.tarn.parquet.files.ReadParquet;
import dev.tarn.runtime.memory.MemoryPool;
import dev.tarn.storage.Storage;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs scans in poisoned memory, and checks after each test that none is left in use. */
abstract class ScanTester {
  private final Services services = new Services().with(Storage.class, new Storage());

  final MemoryPool pool = new MemoryPool(64 << 20, true);
  final TableFunction function = new ReadParquet();

  /** The figures of the last scan. */
  final Map<String, Long> figures = new HashMap<>();

  /** The sizes of the last scan's batches. */
  final List<Integer> batches = new ArrayList<>();

  @TempDir Path folder;
  int batchSize = Batch.MAX_ROWS;
  int threads = 1;
  ZoneId zone = ZoneOffset.UTC;
  long limit = Long.MAX_VALUE;

  @AfterEach
  void checkMemory() {
    assertThat(pool.used()).isZero();
    pool.close();
  }

  Path file() {
    return folder.resolve("data.parquet");
  }

  Table open(Object location) {
    return open(location, Map.of());
  }

  Table open(Object location, Map<String, Object> options) {
    Object argument = location instanceof Path path ? path.toString() : location;
    return function.open(
        new TableFunction.Call(
            "read_parquet", List.of(argument), options, pool, services, ZoneOffset.UTC));
  }

  /** The text of all passing rows, which must be the same with pruning on and off. */
  String read(Object location, TestFilter... filters) {
    Table table = open(location);
    String unpruned =
        text(rows(table, Stream.of(filters).map(TestFilter::opaque).toArray(TestFilter[]::new)));
    String pruned = text(rows(table, filters));
    assertThat(pruned).isEqualTo(unpruned);
    return pruned;
  }

  List<List<Object>> rows(Table table, TestFilter... filters) {
    return rows(
        table::scan, IntStream.range(0, table.columns().size()).boxed().toList(), List.of(filters));
  }

  /** Deals the splits out to {@link #threads} readers in turn. */
  List<List<Object>> rows(
      Function<ScanRequest, Scan> table,
      List<Integer> columns,
      List<? extends ScanFilter> filters) {
    figures.clear();
    batches.clear();
    List<List<Object>> rows = new ArrayList<>();
    try (Allocator memory = pool.newAllocator("test");
        Scan scan =
            table.apply(
                new ScanRequest(columns, List.copyOf(filters), limit, new Context(memory)))) {
      List<Scan.Reader> readers = Stream.generate(scan::newReader).limit(threads).toList();
      for (int split = 0; split < scan.splitCount(); split++) {
        Scan.Reader reader = readers.get(split % threads);
        reader.open(split);
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          collect(batch, rows);
        }
      }
    }
    return rows;
  }

  private void collect(Batch batch, List<List<Object>> rows) {
    assertThat(batch.size()).isBetween(1, batchSize);
    batches.add(batch.size());
    for (Column column : batch.columns()) {
      assertThat(column.size()).isEqualTo(batch.size());
    }
    for (int row = 0; row < batch.size(); row++) {
      List<Object> values = new ArrayList<>();
      for (Column column : batch.columns()) {
        values.add(Values.get(column, row));
      }
      rows.add(values);
    }
  }

  static String text(Object value) {
    return switch (value) {
      case null -> "null";
      case byte[] bytes -> HexFormat.of().formatHex(bytes);
      case List<?> items -> items.stream().map(ScanTester::text).toList().toString();
      default -> value.toString();
    };
  }

  private final class Context implements ScanContext {
    private final Allocator memory;

    Context(Allocator memory) {
      this.memory = memory;
    }

    @Override
    public Allocator memory() {
      return memory;
    }

    @Override
    public int batchSize() {
      return batchSize;
    }

    @Override
    public int threads() {
      return threads;
    }

    @Override
    public ZoneId zone() {
      return zone;
    }

    @Override
    public void count(String figure, long amount) {
      figures.merge(figure, amount, Long::sum);
    }

    @Override
    public void checkCancelled() {}

    /** The SQL test files cover the engine's casts. */
    @Override
    public UnaryOperator<Column> cast(Type from, Type to, Allocator castMemory) {
      throw TarnException.unsupported("A cast");
    }
  }
}
