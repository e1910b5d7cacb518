package dev.tarn.storage;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.memory.EngineMemory;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;

/** A buffered, seekable stream over an open file, which it closes. It is for one thread. */
public final class FileStream extends InputStream {

  private final OpenFile file;
  private final long size;
  private final EngineMemory pool;
  private final ByteBuffer buffer;
  private long bufferStart;
  private long position;

  FileStream(OpenFile file, long size, int bufferBytes, EngineMemory pool) {
    this(file, size, ByteBuffer.allocate(Math.clamp(size, 0, bufferBytes)).limit(0), pool);
  }

  /** Takes a buffer that holds the start of the file, up to its limit. */
  FileStream(OpenFile file, long size, ByteBuffer buffer, EngineMemory pool) {
    this.file = file;
    this.size = size;
    this.buffer = buffer;
    this.pool = pool;
  }

  public long position() {
    return position;
  }

  public void seek(long target) {
    position = target;
  }

  @Override
  public int read() {
    return fill() ? buffer.get((int) (position++ - bufferStart)) & 0xFF : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, target.length);
    if (length == 0) {
      return 0;
    }
    if (!fill()) {
      return -1;
    }
    int from = (int) (position - bufferStart);
    int count = Math.min(length, buffer.limit() - from);
    buffer.get(from, target, offset, count);
    position += count;
    return count;
  }

  private boolean fill() {
    if (position >= size) {
      return false;
    }
    if (position < bufferStart || position >= bufferStart + buffer.limit()) {
      int count = (int) Math.min(buffer.capacity(), size - position);
      buffer.limit(0);
      // Reading into a heap segment would make the JDK's segment accessors polymorphic, and so
      // slower. The off-heap block is freed right here, because a library may never close the
      // stream.
      try (Allocator memory = pool.newAllocator("Reading a table's metadata")) {
        MemorySegment block = memory.allocate(count).asSlice(0, count);
        file.read(position, block);
        file.checkUnchanged();
        buffer.clear().put(block.asByteBuffer());
      }
      buffer.limit(count);
      bufferStart = position;
    }
    return true;
  }

  @Override
  public void close() {
    file.close();
  }
}
