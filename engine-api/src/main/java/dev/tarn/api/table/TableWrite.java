package dev.tarn.api.table;

import dev.tarn.api.column.Batch;
import dev.tarn.api.error.InvalidRequestException;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One statement's change to one table, which takes effect whole at {@link #commit()} or not at all.
 * The engine sorts rows into partitions, and keeps few of them open at once.
 */
public interface TableWrite extends AutoCloseable {
  /**
   * The columns of the batches that it takes. A new table may store other types than it was asked
   * for, and the engine casts to them.
   */
  List<Field> columns();

  /** The types of a partition's values, none of them nested. It is empty without partitions. */
  default List<Type> partitionTypes() {
    return List.of();
  }

  /**
   * For one thread, a function from rows to their partition values, in columns of {@link
   * #partitionTypes()}. A result is valid until the next call.
   */
  default UnaryOperator<Batch> newPartitioner(Allocator memory) {
    return rows -> Batch.of(rows.size());
  }

  /**
   * How many rows the engine should put in each {@link RowOutput.Part}, such as the size of a row
   * group. If it is empty, the engine chooses.
   */
  default OptionalLong partRows() {
    return OptionalLong.empty();
  }

  /**
   * Opens the way for one partition's rows. Any thread may call it, once for each partition that
   * has rows.
   *
   * @param partition its values, as {@link dev.tarn.api.column.Values} describes them
   */
  RowOutput open(List<@Nullable Object> partition);

  /**
   * Deletes rows that were read through {@link WritableTable#withRowAddresses()}. One thread calls
   * it, once for each file.
   *
   * @param positions ascending, distinct, and at least one
   */
  default void delete(String file, PrimitiveIterator.OfLong positions) {
    throw InvalidRequestException.unsupported("Deleting rows from this table");
  }

  /**
   * Makes the change visible, after every output is finished. It may have no rows at all. It
   * returns normally if the change was applied, and fails with {@link
   * dev.tarn.api.SqlState#COMMIT_UNKNOWN} if it may have been or may still be. Any other error
   * means that nothing has changed.
   */
  void commit();

  /**
   * Called last, whatever happened, when no other thread uses the write. Only if the change is
   * certain not to be applied, it removes what was written, by unfinished outputs too.
   */
  @Override
  void close();
}
