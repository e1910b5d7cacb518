package dev.tarn.api.column;

import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of values in Arrow's columnar layout. Each value is in a slot of fixed size. A column
 * only describes memory that another object owns, and its readers must not write to that memory.
 *
 * <p>The slot of a NULL holds arbitrary bits. For a string or a list, it is still safe to read.
 *
 * @param layout the type's layout, or {@code LONG} for a {@linkplain Type#isWide wide} type whose
 *     values fit; for a dictionary column, the layout of its dictionary
 * @param values the slots, or for a dictionary column a 32-bit index for each row
 * @param validity a set bit for each slot that is not NULL, or null if none is NULL. A dictionary
 *     column has none: its NULLs are entries of the dictionary.
 * @param buffers what the views of long strings refer to
 * @param children flat columns, as {@link Layout} describes them
 * @param dictionary a flat column of a type that is not nested. While one such object is in use its
 *     entries do not change, so work done on it can be cached by its identity.
 */
public record Column(
    Type type,
    Layout layout,
    Encoding encoding,
    int size,
    MemorySegment values,
    @Nullable MemorySegment validity,
    MemorySegment[] buffers,
    List<Column> children,
    @Nullable Column dictionary) {
  /** The buffers of a column with no long strings. */
  public static final MemorySegment[] NO_BUFFERS = {};

  /** How rows map to slots. */
  public enum Encoding {
    /** Each row has its own slot. */
    FLAT,
    /** Every row has slot 0. */
    CONSTANT,
    /** Each row has the index of a slot in the dictionary. */
    DICTIONARY
  }

  /** A flat column of numbers. */
  public static Column flat(
      Type type, Layout layout, int size, MemorySegment values, @Nullable MemorySegment validity) {
    return flat(type, layout, size, values, validity, NO_BUFFERS);
  }

  /** A flat column of numbers or strings. */
  public static Column flat(
      Type type,
      Layout layout,
      int size,
      MemorySegment values,
      @Nullable MemorySegment validity,
      MemorySegment[] buffers) {
    return new Column(
        type, layout, Encoding.FLAT, size, values, validity, buffers, List.of(), null);
  }

  /** A flat column of lists, maps or structs. A struct's {@code values} are not read. */
  public static Column nested(
      Type type,
      int size,
      MemorySegment values,
      @Nullable MemorySegment validity,
      List<Column> children) {
    return new Column(
        type, type.layout(), Encoding.FLAT, size, values, validity, NO_BUFFERS, children, null);
  }

  /** A column of indexes into a dictionary. */
  public static Column encoded(Column dictionary, int size, MemorySegment indexes) {
    return new Column(
        dictionary.type,
        dictionary.layout,
        Encoding.DICTIONARY,
        size,
        indexes,
        null,
        NO_BUFFERS,
        List.of(),
        dictionary);
  }

  /** Returns a constant column that repeats the first row of this flat or constant column. */
  public Column repeat(int rows) {
    return new Column(
        type, layout, Encoding.CONSTANT, rows, values, validity, buffers, children, null);
  }

  /** The first {@code rows} rows. */
  public Column head(int rows) {
    return new Column(
        type, layout, encoding, rows, values, validity, buffers, children, dictionary);
  }

  /** The same slots of a flat or constant column, read as another type. */
  public Column as(Type other) {
    return new Column(other, layout, encoding, size, values, validity, buffers, children, null);
  }

  /** Returns this flat or constant column with another validity bitmap, and so with other NULLs. */
  public Column withValidity(@Nullable MemorySegment other) {
    return new Column(type, layout, encoding, size, values, other, buffers, children, null);
  }

  public boolean isFlat() {
    return encoding == Encoding.FLAT;
  }

  public boolean isConstant() {
    return encoding == Encoding.CONSTANT;
  }

  /** The column that holds the slots: the dictionary if there is one, and otherwise this one. */
  public Column base() {
    return dictionary == null ? this : dictionary;
  }

  /**
   * Returns the index of a row's slot in {@link #base()}. Hot loops should flatten the column
   * instead of calling this for each row.
   */
  public int slot(int row) {
    return switch (encoding) {
      case FLAT -> row;
      case CONSTANT -> 0;
      case DICTIONARY -> Slots.getInt(values, row);
    };
  }

  public boolean mayHaveNulls() {
    return base().validity != null;
  }

  public boolean isNull(int row) {
    MemorySegment bits = base().validity;
    return bits != null && !Bitmaps.get(bits, slot(row));
  }
}
