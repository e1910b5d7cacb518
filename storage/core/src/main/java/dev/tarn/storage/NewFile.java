package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * A file that one thread is writing. It appears whole at {@link #commit}, and never in part.
 * Closing it before that discards it.
 */
public abstract class NewFile extends OutputStream {
  /** What {@link #commit} does if the location is taken. */
  public enum Mode {
    /**
     * It fails with {@link SqlState#DUPLICATE_FILE}: of writers that race, exactly one succeeds. A
     * store that cannot promise this refuses with {@link SqlState#NOT_SUPPORTED}.
     */
    IF_ABSENT,
    /** It replaces the file. This is also the cheapest mode for a name that is unique. */
    REPLACE
  }

  private final String location;
  private long position;
  private boolean ended;
  private boolean closed;

  protected NewFile(String location) {
    this.location = location;
  }

  /** The error for a file that must not exist yet, but does. */
  public static TarnException exists(String location) {
    return new TarnException(
        SqlState.DUPLICATE_FILE, "Cannot write '" + location + "': it exists already");
  }

  public final String location() {
    return location;
  }

  /** The number of bytes written so far. */
  public final long position() {
    return position;
  }

  @Override
  public final void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public final void write(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }

  @Override
  public final void write(byte[] bytes, int offset, int length) {
    write(ByteBuffer.wrap(bytes, offset, length));
  }

  /** Appends bytes. The caller may reuse their memory when this returns. */
  public final void write(MemorySegment bytes) {
    for (long done = 0; done < bytes.byteSize(); done += 1 << 30) {
      write(bytes.asSlice(done, Math.min(bytes.byteSize() - done, 1 << 30)).asByteBuffer());
    }
  }

  private void write(ByteBuffer bytes) {
    checkOpen();
    position += bytes.remaining();
    // If append throws, the file stays ended, so that it cannot be committed with bytes missing.
    ended = true;
    append(bytes);
    ended = false;
  }

  /**
   * Makes the file durable and visible, and closes it. After {@link SqlState#COMMIT_UNKNOWN} the
   * file may exist. After any other error it does not.
   */
  public final Entry commit() {
    checkOpen();
    try {
      return publish();
    } finally {
      close();
    }
  }

  private void checkOpen() {
    if (ended) {
      throw new IllegalStateException("'" + location + "' is no longer open for writing");
    }
  }

  @Override
  public final void close() {
    ended = true;
    if (!closed) {
      closed = true;
      release();
    }
  }

  /** Takes all that remains of a buffer. */
  protected abstract void append(ByteBuffer bytes);

  protected abstract Entry publish();

  /** Frees what the file holds, and discards it unless it was published. It does not fail. */
  protected abstract void release();
}
