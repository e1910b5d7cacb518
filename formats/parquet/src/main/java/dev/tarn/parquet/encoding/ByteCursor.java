package dev.tarn.parquet.encoding;

import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;

/** A position in a range of a page. */
public final class ByteCursor {
  /** The bytes that must follow every page in its memory, since decoders move whole words. */
  public static final int SLACK = 64;

  private final MemorySegment data;
  private final int end;
  private final Source source;
  private int position;
  private int filled;

  /** Writes the bytes of a page when they are first needed. */
  public interface Source {
    /** Writes at least the first {@code wanted} bytes, and returns how many there now are. */
    int fill(int wanted);
  }

  public ByteCursor(MemorySegment data, int position, int end) {
    this(data, position, end, _ -> end);
    filled = end;
  }

  /**
   * A cursor over bytes that {@code source} produces on demand. Only bytes that the cursor has
   * moved past, or that {@link #ensure} has covered, may be read.
   */
  public ByteCursor(MemorySegment data, int position, int end, Source source) {
    this.data = data;
    this.position = position;
    this.end = end;
    this.source = source;
  }

  public MemorySegment data() {
    return data;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /**
   * Makes the next {@code bytes} bytes available, and returns the position at which the available
   * bytes end.
   */
  int ensure(long bytes) {
    if (bytes < 0 || bytes > filled - position) {
      FormatException.check(
          bytes >= 0 && bytes <= end - position, "a page ends before its values do");
      filled = source.fill(position + (int) bytes);
    }
    return filled;
  }

  /** Moves past some bytes, and returns where they start. */
  public int take(long bytes) {
    ensure(bytes);
    int start = position;
    position += (int) bytes;
    return start;
  }

  /** Moves past some bytes, and returns a cursor over them. */
  public ByteCursor split(long bytes) {
    int start = take(bytes);
    return new ByteCursor(data, start, position);
  }

  public int readByte() {
    return data.get(Slots.BYTE, take(1)) & 0xFF;
  }

  public int readInt() {
    return data.get(Slots.INT, take(Integer.BYTES));
  }

  long readVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw FormatException.damaged("a number in a page is longer than 64 bits");
  }

  long readZigzag() {
    long value = readVarint();
    return (value >>> 1) ^ -(value & 1);
  }
}
