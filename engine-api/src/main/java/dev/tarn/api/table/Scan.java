package dev.tarn.api.table;

import dev.tarn.api.column.Batch;
import dev.tarn.api.type.Field;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass over a table, in numbered splits that threads read independently. */
public interface Scan extends AutoCloseable {
  /**
   * A scan for a table that has its rows as objects. It tests no filter.
   *
   * @param columns all of the table's columns
   * @param splits gives the rows of a split, each with a value for every column, as {@link
   *     dev.tarn.api.column.Values} describes them. The stream is closed after use.
   */
  static Scan ofRows(
      ScanRequest request,
      List<Field> columns,
      int splitCount,
      IntFunction<Stream<? extends List<?>>> splits) {
    return new ObjectRowScan(request, columns, splitCount, splits);
  }

  /** How many splits there are. They are numbered from 0. */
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

    /**
     * Frees the buffers that the reader keeps for its next split. It is called between splits, when
     * the query's result is not being read and memory is short. More splits may be opened later.
     */
    default void releaseMemory() {}
  }
}
