package dev.tarn.exec.write;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.hash.KeyNumbers;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the partitions of a write in the order in which they appear. Readers take a column's
 * value from the partition, so 0.0 and -0.0 are two partitions although they are equal. Any thread
 * may call it.
 */
final class PartitionNumbers {
  private static final int MAX_PARTITIONS = 100_000;

  private final List<Type> types;
  private final List<List<@Nullable Object>> partitions = new ArrayList<>();

  /** By key: a partition's values, and then whether each floating-point one is -0.0. */
  private final Map<List<@Nullable Object>, Integer> numbers = new TreeMap<>(Values::compare);

  PartitionNumbers(List<Type> types) {
    this.types = types;
  }

  /**
   * Returns a function for one thread that maps rows of partition values to partition numbers. Its
   * result is valid until its next call.
   */
  Function<Batch, int[]> newLookup(Allocator memory) {
    int[] signed =
        IntStream.range(0, types.size())
            .filter(i -> types.get(i).layout() == Layout.DOUBLE)
            .toArray();
    List<Type> keyTypes = new ArrayList<>(types);
    keyTypes.addAll(Collections.nCopies(signed.length, ScalarType.BIGINT));
    KeyNumbers keys = new KeyNumbers(keyTypes, this::number, memory);
    ColumnBuffer[] buffers = ColumnBuffer.array(memory, signed.length);
    return values -> {
      Column[] columns = Arrays.copyOf(values.columns(), keyTypes.size());
      for (int i = 0; i < signed.length; i++) {
        columns[types.size() + i] = negativeZeros(values.column(signed[i]), buffers[i]);
      }
      return keys.of(new Batch(values.size(), columns));
    };
  }

  private static Column negativeZeros(Column numbers, ColumnBuffer buffer) {
    MemorySegment flags = buffer.values(Layout.LONG, numbers.size());
    MemorySegment values = numbers.base().values();
    for (int row = 0; row < numbers.size(); row++) {
      boolean found =
          !numbers.isNull(row)
              && Double.compare(Slots.getDouble(values, numbers.slot(row)), -0.0) == 0;
      Slots.setLong(flags, row, found ? 1 : 0);
    }
    return Column.flat(ScalarType.BIGINT, Layout.LONG, numbers.size(), flags, null);
  }

  private synchronized int number(List<@Nullable Object> key) {
    return numbers.computeIfAbsent(
        key,
        _ -> {
          if (partitions.size() == MAX_PARTITIONS) {
            throw new TarnException(
                SqlState.LIMIT_EXCEEDED,
                "One statement writes at most " + MAX_PARTITIONS + " partitions");
          }
          partitions.add(key.subList(0, types.size()));
          return partitions.size() - 1;
        });
  }

  synchronized List<@Nullable Object> values(int number) {
    return partitions.get(number);
  }
}
