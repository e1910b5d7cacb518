package dev.tarn.parquet.write;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;

/** An off-heap buffer for serialized metadata that is written at the end of the file. */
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
