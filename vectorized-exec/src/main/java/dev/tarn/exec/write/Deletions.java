package dev.tarn.exec.write;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.table.WriteRequest;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.hash.KeyNumbers;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.OperatorContext;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The rows that a statement deletes, as one bit for each position in each file that it touches. */
final class Deletions {
  private final Allocator memory;
  private final Map<@Nullable Object, Integer> numbers = new LinkedHashMap<>();
  private final List<MemorySegment> bitmaps = new ArrayList<>();

  Deletions(Allocator memory) {
    this.memory = memory.pageable();
  }

  /**
   * A consumer for one worker's rows. They have a file name in {@code column}, and a row position
   * in the next column.
   */
  BatchConsumer newWorkerConsumer(int column, WriteRequest.Kind kind) {
    KeyNumbers files = new KeyNumbers(List.of(ScalarType.VARCHAR), this::number, memory);
    return batch -> {
      if (!mark(
          files.of(Batch.of(batch.size(), batch.column(column))),
          batch.column(column + 1),
          batch.size())) {
        throw new TarnException(
            SqlState.CARDINALITY_VIOLATION,
            kind + " would change one row twice: more than one row of the source matches it");
      }
      return true;
    };
  }

  private synchronized int number(List<@Nullable Object> file) {
    return numbers.computeIfAbsent(
        file.getFirst(),
        _ -> {
          bitmaps.add(MemorySegment.NULL);
          return bitmaps.size() - 1;
        });
  }

  /** Marks rows as deleted. Returns false if one of them was already marked. */
  private synchronized boolean mark(int[] files, Column positions, int count) {
    for (int row = 0; row < count; row++) {
      if (!positions.isNull(row)) {
        long position = Slots.getLong(positions.base().values(), positions.slot(row));
        MemorySegment bitmap = bitmap(files[row], position);
        long word = Slots.getLong(bitmap, position >>> 6);
        if ((word & 1L << position) != 0) {
          return false;
        }
        Slots.setLong(bitmap, position >>> 6, word | 1L << position);
      }
    }
    return true;
  }

  private MemorySegment bitmap(int file, long position) {
    MemorySegment bitmap = bitmaps.get(file);
    long size = bitmap.byteSize();
    if (position / Byte.SIZE >= size) {
      bitmap = memory.ensure(bitmap, position / Byte.SIZE + Long.BYTES, size);
      bitmap.asSlice(size).fill((byte) 0);
      bitmaps.set(file, bitmap);
    }
    return bitmap;
  }

  synchronized void applyTo(TableWrite write, OperatorContext context) {
    numbers.forEach(
        (file, number) -> {
          context.checkCancelled();
          if (file != null) {
            MemorySegment bitmap = bitmaps.get(number);
            write.delete(
                (String) file,
                LongStream.iterate(
                        next(bitmap, 0),
                        position -> position >= 0,
                        position -> next(bitmap, position + 1))
                    .iterator());
          }
        });
  }

  /** The first set bit from a position on, or -1. */
  private static long next(MemorySegment bitmap, long from) {
    for (long at = from; at >>> 6 < bitmap.byteSize() / Long.BYTES; at = (at | 63) + 1) {
      long rest = Slots.getLong(bitmap, at >>> 6) >>> at;
      if (rest != 0) {
        return at + Long.numberOfTrailingZeros(rest);
      }
    }
    return -1;
  }
}
