package dev.tarn.api.table;

import dev.tarn.api.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of a table that statements can change. A write starts from this snapshot, which is the
 * one that its statement reads.
 */
public interface WritableTable extends Table {
  /** Starts a write, or refuses it with the reason. It changes nothing that a reader can see. */
  TableWrite write(WriteRequest request);

  /** The types that INSERT casts new values to, for a table that stores more than it reads. */
  default List<Field> insertedColumns() {
    return columns();
  }

  /**
   * The same snapshot with two more columns at the end, which tell its rows apart for {@link
   * TableWrite#delete}: the row's file as VARCHAR, and its position in that file as BIGINT. Returns
   * null if the table does not support DELETE, UPDATE and MERGE.
   */
  default @Nullable Table withRowAddresses() {
    return null;
  }

  /**
   * What a new row has in a column that its statement leaves out, as {@link
   * dev.tarn.api.column.Values} describes it.
   */
  default @Nullable Object defaultValue(int column) {
    return null;
  }
}
