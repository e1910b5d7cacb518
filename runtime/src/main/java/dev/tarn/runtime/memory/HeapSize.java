package dev.tarn.runtime.memory;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.type.Layout;

/**
 * Estimates how many bytes Java objects take on the heap. Callers pass the results to a {@link
 * HeapCharge} or an allocator. The estimates are round numbers that err on the high side.
 *
 * <p>{@link MetadataHeapSize} has the estimates for the metadata of files and tables, and {@link
 * PlanHeapSize} has those for plans and operators.
 */
public final class HeapSize {
  /** An object with a few fields, together with the reference to it. */
  public static final long OBJECT = 50;

  /** An item of a list, or a field of a struct, that was parsed from text. Its text is extra. */
  public static final long PARSED_ITEM = 128;

  /** A node of a JSON document that is held as maps and lists. Its key is extra. */
  public static final long JSON_NODE = 160;

  /** A JSON value that has a buffer for its text, and collections for its children. */
  public static final long JSON_VALUE = 2 * JSON_NODE;

  /** A value of a column as an object, without the bytes of its text. */
  private static final long BOXED_VALUE = 64;

  /** Text is copied to a byte array, and then decoded to characters of up to two bytes. */
  private static final long VALUE_BYTES_PER_TEXT_BYTE = 3;

  /** A pattern, a path or a format may become an object for each of its characters. */
  private static final long PATTERN_CHARACTER = 128;

  private HeapSize() {}

  /**
   * The most that one engine could ever keep on the heap: the smaller of its {@code memory_limit}
   * and the JVM's heap. Callers size their buffers as a fraction of it.
   */
  public static long available(long memoryLimit) {
    return Math.min(memoryLimit, Runtime.getRuntime().maxMemory());
  }

  /** A number of small objects. */
  public static long objects(long count) {
    return OBJECT * count;
  }

  public static long charArray(long length) {
    return Character.BYTES * length;
  }

  public static long intArray(long length) {
    return Integer.BYTES * length;
  }

  public static long longArray(long length) {
    return Long.BYTES * length;
  }

  /** A string of mostly ASCII characters, which is an object and an array. */
  public static long string(long length) {
    return objects(2) + length;
  }

  /** An entry of a map or a set, with a string of this length as its key. */
  public static long mapEntry(long keyLength) {
    return objects(2) + string(keyLength);
  }

  /**
   * Text that is processed with the methods of {@code String}. Each byte may become a character of
   * two bytes, and those methods make several copies.
   */
  public static long stringCopies(long textBytes) {
    return 4 * charArray(textBytes);
  }

  /** Text while a parser reads it. Parsers collect characters in pieces, and then join them. */
  public static long parserBuffers(long textBytes) {
    return 2 * charArray(textBytes);
  }

  /** A document that a library parses into a tree of JSON nodes, and then into its own objects. */
  public static long parsedDocument(long fileBytes) {
    return 6 * fileBytes;
  }

  /** The compiled form of a LIKE pattern, a JSON path or a format of this length. */
  public static long pattern(long length) {
    return PATTERN_CHARACTER * length;
  }

  /** The compiled form of a regular expression of this length. */
  public static long regex(long length) {
    return 8 * pattern(length);
  }

  /** The most that {@link dev.tarn.api.column.Values#get} puts on the heap for one row's value. */
  public static long value(Column column, int row) {
    if (column.isNull(row)) {
      return 0;
    }
    Column base = column.base();
    int slot = column.slot(row);
    long bytes = BOXED_VALUE;
    if (base.layout() == Layout.VIEW) {
      bytes += VALUE_BYTES_PER_TEXT_BYTE * Views.length(base.values(), slot);
    } else if (base.layout() == Layout.LIST) {
      long list = Slots.getLong(base.values(), slot);
      for (int i = 0; i < Slots.listLength(list); i++) {
        bytes += Long.BYTES + value(base.children().getFirst(), Slots.listOffset(list) + i);
      }
    } else {
      for (Column field : base.children()) {
        bytes += Long.BYTES + value(field, slot);
      }
    }
    return bytes;
  }
}
