package dev.tarn.api;

import dev.tarn.api.type.Field;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a statement, read once, either row by row or as Arrow batches. They are computed a
 * little ahead of the reader. All that a result hands out is a copy, which outlives it.
 */
public interface Result extends AutoCloseable {
  /** The columns, of which a statement that returns no rows has none. */
  List<Field> columns();

  /** How far the query is, or what it took once it has ended. Any thread may ask, at any time. */
  Progress progress();

  /** Moves to the next row, and says if there is one. */
  boolean next();

  /**
   * A value of the current row, as {@link dev.tarn.api.column.Values} describes it.
   *
   * @param column from 0
   */
  @Nullable Object get(int column);

  /** A value of the current row as {@code CAST(... AS VARCHAR)} writes it, or null for NULL. */
  @Nullable String text(int column);

  /**
   * The remaining rows as records, whose components take the columns of their names. Rows of one
   * column can also be read as plain values, such as {@code String.class}. Closing the stream
   * closes this result.
   *
   * @see JavaTypes
   */
  default <T> Stream<T> stream(Class<T> type) {
    try {
      return StreamSupport.stream(
              new ResultSpliterator<T>(this, JavaTypes.fromRows(columns(), type)), false)
          .onClose(this::close);
    } catch (TarnException mismatch) {
      close();
      throw mismatch;
    }
  }

  /** The remaining rows, in the given allocator's memory. Closing the reader closes this result. */
  ArrowReader toArrow(BufferAllocator allocator);

  /** Like {@link #toArrow(BufferAllocator)}, with an allocator that closes with the reader. */
  ArrowReader toArrow();

  /**
   * Runs the statement to its end, drops the rows that are unread, and closes the result.
   *
   * @return how many rows the statement added to a table
   */
  long finish();

  /** Stops the query and frees its memory. Any thread may call it, also while another reads. */
  @Override
  void close();
}
