package dev.tarn.storage.remote;

import dev.tarn.api.column.Slots;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.lang.foreign.MemorySegment;

/**
 * A pooled buffer that requests upload. After it is withdrawn, a request that is still running can
 * no longer read it.
 */
public final class Payload {
  private final MemorySegment bytes;
  private boolean withdrawn;

  Payload(MemorySegment bytes) {
    this.bytes = bytes;
  }

  public long length() {
    return bytes.byteSize();
  }

  /** A stream from the first byte. It supports marks. */
  public InputStream open() {
    return new InputStream() {
      private long position;
      private long mark;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        int count = Math.min(length, available());
        copy(position, target, offset, count);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
      }

      @Override
      public int available() {
        return (int) (length() - position);
      }

      @Override
      public boolean markSupported() {
        return true;
      }

      @Override
      public void mark(int limit) {
        mark = position;
      }

      @Override
      public void reset() {
        position = mark;
      }
    };
  }

  private synchronized void copy(long position, byte[] target, int offset, int count)
      throws IOException {
    if (withdrawn) {
      throw new InterruptedIOException();
    }
    MemorySegment.copy(bytes, Slots.BYTE, position, target, offset, count);
  }

  synchronized void withdraw() {
    withdrawn = true;
  }
}
