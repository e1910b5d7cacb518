package dev.tarn.exec.kernel;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.runtime.memory.HeapCharge;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A string of bytes on the heap that is reused from row to row. Text in it is UTF-8. */
public final class Bytes {
  /** The longest string that a function reads or makes. */
  public static final int MAX_LENGTH = 64 << 20;

  private static final int LONGEST_UNCHECKED_SEARCH = 16;
  private static final String HEX_DIGITS = "0123456789abcdef";

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final @Nullable HeapCharge heap;
  private byte[] array = new byte[64];
  private int length;

  /** For text that is short, or whose caller has charged for it. */
  public Bytes() {
    heap = null;
  }

  /** For text of any length. Each array that it grows into is added to a charge. */
  public Bytes(HeapCharge heap) {
    this.heap = heap;
  }

  public static Bytes of(String text) {
    return new Bytes().append(text);
  }

  /** The array that holds the bytes, until the next append. */
  public byte[] array() {
    return array;
  }

  public int length() {
    return length;
  }

  /** The byte at an index, from 0 to 255, or -1 past the end. */
  public int at(int index) {
    return index < length ? array[index] & 0xFF : -1;
  }

  public Bytes clear() {
    return truncate(0);
  }

  public Bytes truncate(int newLength) {
    length = newLength;
    return this;
  }

  /** Replaces the contents with a row of a string column in any encoding. */
  public Bytes load(Column column, int row) {
    MemorySegment views = column.base().values();
    int slot = column.slot(row);
    int size = Views.length(views, slot);
    if (size <= Views.MAX_INLINE) {
      WORDS.set(array, 0, Slots.low(views, slot) >>> 32);
      WORDS.set(array, 4, Slots.high(views, slot));
      return truncate(size);
    }
    clear().reserve(size);
    MemorySegment data = Views.data(views, column.base().buffers(), slot);
    MemorySegment.copy(data, Slots.BYTE, Views.offset(views, slot), array, 0, size);
    return truncate(size);
  }

  /** Appends a part of this string to a column. */
  public void copyTo(ColumnBuilder column, int from, int to) {
    int size = to - from;
    if (size > Views.MAX_INLINE || from + Views.MAX_INLINE > array.length) {
      column.appendBytes(array, from, size);
      return;
    }
    long head = (long) WORDS.get(array, from) & Views.lowBytes(Math.min(size, 4));
    long tail = (long) WORDS.get(array, from + 4) & Views.lowBytes(Math.max(size - 4, 0));
    column.appendInt128(size | (head << 32), tail);
  }

  /** Makes room for more bytes, or refuses if that would pass {@link #MAX_LENGTH}. */
  public void reserve(long more) {
    if (more > array.length - length) {
      grow(more);
    }
  }

  private void grow(long more) {
    if (more > MAX_LENGTH - length) {
      throw new TarnException(
          SqlState.LIMIT_EXCEEDED, "A string in an expression may be at most 64 MiB long");
    }
    int size = (int) Math.min(MAX_LENGTH, Math.max(length + more, 2L * array.length));
    if (heap != null) {
      heap.add(size);
    }
    array = Arrays.copyOf(array, size);
  }

  /** Appends one byte. */
  public Bytes append(int value) {
    reserve(1);
    array[length++] = (byte) value;
    return this;
  }

  public Bytes append(byte[] bytes, int from, int to) {
    reserve(to - from);
    System.arraycopy(bytes, from, array, length, to - from);
    length += to - from;
    return this;
  }

  public Bytes append(Bytes other, int from, int to) {
    return append(other.array, from, to);
  }

  public Bytes append(Bytes other) {
    return append(other.array, 0, other.length);
  }

  public Bytes append(String text) {
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      appendCodePoint(codePoint);
      i += Character.charCount(codePoint);
    }
    return this;
  }

  public Bytes appendCodePoint(int codePoint) {
    if (codePoint < 0x80) {
      return append(codePoint);
    }
    if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
      return appendCodePoint(0xFFFD);
    }
    int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    append((0xFF80 >> following) | (codePoint >> (6 * following)));
    for (int i = following - 1; i >= 0; i--) {
      append(0x80 | ((codePoint >> (6 * i)) & 0x3F));
    }
    return this;
  }

  /** Appends a number, with zeros in front up to {@code width} digits. */
  public Bytes appendNumber(long value, int width) {
    if (value < 0) {
      append('-');
    }
    int digits = 1;
    for (long rest = value / 10; rest != 0; rest /= 10) {
      digits++;
    }
    digits = Math.max(digits, width);
    reserve(digits);
    long rest = value;
    for (int i = length + digits - 1; i >= length; i--, rest /= 10) {
      array[i] = (byte) ('0' + Math.abs(rest % 10));
    }
    return truncate(length + digits);
  }

  /** Appends the lowest {@code digits} hexadecimal digits of a word, in lower case. */
  public Bytes appendHex(long word, int digits) {
    for (int i = digits - 1; i >= 0; i--) {
      append(HEX_DIGITS.charAt((int) (word >>> (4 * i)) & 15));
    }
    return this;
  }

  /** The character that starts at an index. Malformed UTF-8 gives U+FFFD. */
  public int codePointAt(int index) {
    int first = array[index];
    if (first >= 0) {
      return first;
    }
    int following = Integer.numberOfLeadingZeros(~first) - 25;
    if (following < 1 || following > 3 || next(index) != index + following + 1) {
      return 0xFFFD;
    }
    int codePoint = first & (0x3F >> following);
    for (int i = 1; i <= following; i++) {
      codePoint = (codePoint << 6) | (array[index + i] & 0x3F);
    }
    return Character.isValidCodePoint(codePoint) ? codePoint : 0xFFFD;
  }

  /** Where the character after the one at an index starts. */
  public int next(int index) {
    int next = index + 1;
    while (next < length && isContinuation(array[next])) {
      next++;
    }
    return next;
  }

  /** Where the character before an index starts. */
  public int previous(int index) {
    int previous = index - 1;
    while (previous > 0 && isContinuation(array[previous])) {
      previous--;
    }
    return previous;
  }

  /** The index {@code count} characters after another, or the end. */
  public int skip(int index, long count) {
    int end = index;
    for (long i = 0; i < count && end < length; i++) {
      end = next(end);
    }
    return end;
  }

  /** The number of characters before an index. */
  public int characters(int end) {
    int count = 0;
    for (int i = 0; i < end; i++) {
      count += isContinuation(array[i]) ? 0 : 1;
    }
    return count;
  }

  /** How many bytes are one of some ASCII characters. */
  public int count(String characters) {
    int count = 0;
    for (int i = 0; i < length; i++) {
      count += characters.indexOf(array[i]) >= 0 ? 1 : 0;
    }
    return count;
  }

  public static boolean isContinuation(byte value) {
    return value < -64;
  }

  /** The first place at or after {@code from} where another string occurs, or -1. */
  public int indexOf(Bytes part, int from) {
    for (int at = from; at <= length - part.length; at++) {
      if (part.length == 0) {
        return at;
      }
      if (array[at] == part.array[0]) {
        if (startsWith(part, at)) {
          return at;
        }
        checkCancelledIfLong(part.length);
      }
    }
    return -1;
  }

  /**
   * Checks for a cancellation if {@code bytes} is large. Comparing that many bytes at each position
   * of a text can take quadratic time.
   */
  public static void checkCancelledIfLong(int bytes) {
    if (bytes > LONGEST_UNCHECKED_SEARCH) {
      TarnException.throwIfInterrupted();
    }
  }

  public boolean startsWith(Bytes part, int at) {
    return part.length <= length - at
        && Arrays.equals(array, at, at + part.length, part.array, 0, part.length);
  }

  public boolean sameAs(Bytes other) {
    return length == other.length && startsWith(other, 0);
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, length);
  }

  public String toString(int from, int to) {
    return new String(array, from, to - from, StandardCharsets.UTF_8);
  }

  @Override
  public String toString() {
    return toString(0, length);
  }
}
