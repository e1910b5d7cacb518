package dev.tarn.api.column;

import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Stores the bytes of strings that are too long to fit in their {@linkplain Views views}. The views
 * that it writes refer to its {@link #buffers()}. Only one thread may use it.
 */
public final class StringHeap {
  private static final int FIRST_BUFFER = 256;
  private static final int LARGEST_BUFFER = 1 << 20;

  private final Allocator memory;
  private MemorySegment[] buffers = new MemorySegment[4];
  private MemorySegment current = MemorySegment.NULL;
  private int count;
  private long position;

  public StringHeap(Allocator memory) {
    this.memory = memory;
  }

  /**
   * The buffers so far. Only the first {@link #bufferCount()} are set, and a write may replace the
   * array.
   */
  public MemorySegment[] buffers() {
    return buffers;
  }

  public int bufferCount() {
    return count;
  }

  /** Forgets all strings, and keeps the last buffer for new ones. */
  public void clear() {
    if (count > 1) {
      for (int i = 0; i < count - 1; i++) {
        memory.free(buffers[i]);
      }
      buffers[0] = current;
      count = 1;
    }
    position = 0;
  }

  /** Copies bytes, and writes their view. */
  public void put(MemorySegment views, long row, MemorySegment data, long offset, int length) {
    if (length <= Views.MAX_INLINE) {
      Views.setInline(views, row, data, offset, length);
    } else {
      MemorySegment target = reserve(length);
      MemorySegment.copy(data, offset, target, position, length);
      commit(views, row, length);
    }
  }

  /** Copies bytes from the heap, and writes their view. */
  public void put(MemorySegment views, long row, byte[] bytes, int offset, int length) {
    MemorySegment target = reserve(length);
    MemorySegment.copy(bytes, offset, target, Slots.BYTE, position, length);
    commit(views, row, length);
  }

  /**
   * Copies the string whose view consists of the words {@code low} and {@code high}. Returns the
   * second word of the copy's view. The first word stays the same.
   */
  public long keep(long low, long high, MemorySegment[] source) {
    int length = (int) low;
    if (length <= Views.MAX_INLINE) {
      return high;
    }
    MemorySegment target = reserve(length);
    long start = position;
    MemorySegment.copy(source[(int) high], high >>> 32, target, start, length);
    position += length;
    return Views.reference(count - 1, start);
  }

  /**
   * The segment in which a string of up to {@code length} bytes can be built, at {@link
   * #position()}.
   */
  public MemorySegment reserve(int length) {
    if (position + length + Views.SLACK > current.byteSize()) {
      addBuffer(length);
    }
    return current;
  }

  public long position() {
    return position;
  }

  /** Writes the view of the string that was built after {@link #reserve}. */
  public void commit(MemorySegment views, long row, int length) {
    Views.set(views, row, current, count - 1, position, length);
    if (length > Views.MAX_INLINE) {
      position += length;
    }
  }

  private void addBuffer(int length) {
    long usual = Math.clamp(4 * current.byteSize(), FIRST_BUFFER, LARGEST_BUFFER);
    current = memory.allocate(Math.max(usual, (long) length + Views.SLACK));
    if (count == buffers.length) {
      buffers = Arrays.copyOf(buffers, 2 * count);
    }
    buffers[count++] = current;
    position = 0;
  }
}
