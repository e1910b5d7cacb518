package dev.tarn.api.table;

import dev.tarn.api.column.Batch;
import org.jspecify.annotations.Nullable;

/** One pass over a table, in numbered splits that threads read independently. */
public interface Scan extends AutoCloseable {
  int splitCount();

  /** A reader for one thread, which reads one split after another and reuses its memory. */
  Reader newReader();

  /** Called once no reader runs any more. Closes whatever the readers have left open. */
  @Override
  default void close() {}

  /** Reads splits for one thread. */
  interface Reader {
    /** Moves to the start of a split, whether or not the last one was read to its end. */
    void open(int split);

    /**
     * The next batch, which is not empty and is valid until the next call, or null at the split's
     * end.
     */
    @Nullable Batch next();
  }
}
