package dev.tarn.parquet.write;

import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A growable array of 16-bit levels or dictionary indexes, within the memory budget. */
final class CodeBuffer {
  private static final ValueLayout.OfChar CHAR = ValueLayout.JAVA_CHAR_UNALIGNED;

  private final Allocator memory;
  private MemorySegment codes = MemorySegment.NULL;
  private int count;

  CodeBuffer(Allocator memory) {
    this.memory = memory;
  }

  int count() {
    return count;
  }

  void add(char[] source, int length) {
    reserve(length);
    MemorySegment.copy(source, 0, codes, CHAR, 2L * count, length);
    count += length;
  }

  /** Repeats a code until there are {@code total}. */
  void fillTo(int total, int code) {
    reserve(total - count);
    for (; count < total; count++) {
      codes.setAtIndex(CHAR, count, (char) code);
    }
  }

  private void reserve(int more) {
    codes = memory.ensure(codes, 2L * count + 2L * more, 2L * count);
  }

  void copyTo(char[] target, int from, int length) {
    MemorySegment.copy(codes, CHAR, 2L * from, target, 0, length);
  }

  /** Forgets the codes, and frees their memory. */
  void clear() {
    memory.free(codes);
    codes = MemorySegment.NULL;
    count = 0;
  }
}
