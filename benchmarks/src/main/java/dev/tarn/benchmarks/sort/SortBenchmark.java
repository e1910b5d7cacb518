package dev.tarn.benchmarks.sort;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.RowTable;
import dev.tarn.exec.row.Workers;
import dev.tarn.exec.sort.RowOrder;
import dev.tarn.exec.sort.SortKey;
import dev.tarn.runtime.memory.MemoryPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The time to find the order of a table on one thread, for each row. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class SortBenchmark {
  private static final int ROWS = 2_000_000;

  /** The columns to sort by. */
  public enum Keys {
    /** Random 64-bit integers. */
    INTEGERS,
    /** Random doubles. */
    DOUBLES,
    /** One of 200 groups, and then a random 64-bit integer. */
    GROUP_AND_INTEGER,
    /** Long strings with a common prefix and many duplicates. */
    URLS
  }

  @Param public Keys keys = Keys.INTEGERS;

  private final MemoryPool pool = new MemoryPool(1L << 30, false);
  private final Allocator memory = pool.newAllocator("The benchmark");
  private final List<Column> columns = new ArrayList<>();

  @Setup
  public void generate() {
    Random random = new Random(1);
    switch (keys) {
      case INTEGERS -> add(ScalarType.BIGINT, random::nextLong);
      case DOUBLES -> add(ScalarType.DOUBLE, random::nextGaussian);
      case GROUP_AND_INTEGER -> {
        add(ScalarType.INTEGER, () -> random.nextLong(200));
        add(ScalarType.BIGINT, random::nextLong);
      }
      case URLS ->
          add(
              ScalarType.VARCHAR,
              () ->
                  "https://host"
                      + random.nextInt(500)
                      + ".example.com/item/"
                      + random.nextInt(1000));
    }
  }

  @TearDown
  public void free() {
    memory.close();
    pool.close();
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public int sort() {
    List<SortKey> order = IntStream.range(0, columns.size()).mapToObj(SortKey::ascending).toList();
    try (Allocator scratch = memory.child()) {
      return RowOrder.of(new RowTable(ROWS, columns), order, 0, Workers.caller(() -> {}), scratch)
          .row(0);
    }
  }

  private void add(Type type, Supplier<Object> values) {
    ColumnBuilder builder = new ColumnBuilder(type, memory);
    Stream.generate(values).limit(ROWS).forEach(value -> Values.append(builder, value));
    columns.add(builder.build());
  }
}
