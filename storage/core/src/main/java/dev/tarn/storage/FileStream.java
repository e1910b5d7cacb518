package dev.tarn.storage;

import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;

/** A buffered, seekable stream over an open file, which it closes. It is for one thread. */
public final class FileStream extends InputStream {

  private final OpenFile file;
  private final long size;
  private final ByteBuffer buffer;
  private long bufferStart;
  private long position;

  FileStream(OpenFile file, long size, int bufferBytes) {
    this.file = file;
    this.size = size;
    // Direct, since a heap segment would make the JDK's segment accessors polymorphic.
    buffer = ByteBuffer.allocateDirect(Math.clamp(size, 0, bufferBytes)).limit(0);
  }

  /** A stream over a file that has been read already. */
  public static FileStream of(byte[] bytes) {
    OpenFile file =
        new OpenFile() {
          @Override
          public void read(long position, MemorySegment target) {
            target.asByteBuffer().put(bytes, (int) position, (int) target.byteSize());
          }

          @Override
          public void close() {}
        };
    return new FileStream(file, bytes.length, 8 << 10);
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
      file.read(position, MemorySegment.ofBuffer(buffer.duplicate().limit(count)));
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
