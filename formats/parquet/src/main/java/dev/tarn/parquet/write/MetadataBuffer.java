package dev.tarn.parquet.write;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;

/** Metadata that waits, end to end and off the heap, for the end of its file. */
final class MetadataBuffer {
  private final Allocator memory;
  private MemorySegment bytes = MemorySegment.NULL;
  private long size;

  MetadataBuffer(Allocator memory) {
    this.memory = memory;
  }

  /** Appends bytes, and returns where they start. */
  long add(byte[] more) {
    long start = size;
    bytes = memory.ensure(bytes, start + more.length, start);
    MemorySegment.copy(more, 0, bytes, Slots.BYTE, start, more.length);
    size += more.length;
    return start;
  }

  MemorySegment bytes() {
    return bytes.asSlice(0, size);
  }
}
