package dev.tarn.exec.row;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Source;
import dev.tarn.exec.runtime.Worker;
import java.util.function.Supplier;

/** Rows numbered from 0, as a source that all workers share in ranges. */
public final class RangeSource implements Source {
  private static final int BATCHES_PER_MORSEL = 16;
  private static final int MAX_MORSELS = 4096;

  private final long size;
  private final int batchSize;
  private final long morselRows;
  private final Supplier<Reader> readers;

  /** Makes one worker's batches. */
  public interface Reader {
    /** A batch that is valid until the next call. */
    Batch read(long from, int count);
  }

  public RangeSource(long size, int batchSize, Supplier<Reader> readers) {
    this.size = size;
    this.batchSize = batchSize;
    this.readers = readers;
    morselRows = batchSize * Math.max(BATCHES_PER_MORSEL, size / batchSize / MAX_MORSELS);
  }

  @Override
  public int morselCount() {
    return (int) Math.ceilDiv(size, morselRows);
  }

  @Override
  public Producer newProducer(Worker worker) {
    Reader reader = readers.get();
    return (morsel, output) -> {
      long from = morsel * morselRows;
      return push(reader, from, from + Math.min(morselRows, size - from), batchSize, output);
    };
  }

  /** Pushes a range of rows, and returns false as soon as a push does. */
  public static boolean push(
      Reader reader, long from, long to, int batchSize, BatchConsumer output) {
    for (long row = from; row < to; ) {
      int count = (int) Math.min(batchSize, to - row);
      if (!output.push(reader.read(row, count))) {
        return false;
      }
      row += count;
    }
    return true;
  }
}
