package dev.tarn.parquet.metadata;

import dev.tarn.parquet.encoding.FormatException;
import dev.tarn.storage.Entry;
import dev.tarn.storage.FileSource;
import dev.tarn.storage.OpenFile;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A file that one thread reads. It is opened at the first read, and counts the bytes. */
public final class InputFile implements AutoCloseable {
  private final FileSource storage;
  private final Entry entry;
  private @Nullable OpenFile open;
  private long bytesRead;
  private long bytesChecked;

  public InputFile(FileSource storage, Entry entry) {
    this.storage = storage;
    this.entry = entry;
  }

  public String location() {
    return entry.location();
  }

  public long size() {
    return entry.size();
  }

  public long bytesRead() {
    return bytesRead;
  }

  /** Refuses a range that metadata claims, before any memory is allocated for it. */
  public void checkRange(long position, long length) {
    FormatException.check(
        position >= 0 && length >= 0 && length <= size() - position,
        "its metadata points outside the file, which is damaged or truncated");
  }

  /** Reads a range into the start of {@code target}. */
  public void read(long position, long length, MemorySegment target) {
    if (open == null) {
      open = storage.open(entry);
    }
    open.read(position, target.asSlice(0, length));
    bytesRead += length;
  }

  /**
   * Fails if the file has been overwritten. It does nothing if there has been no read since the
   * last check.
   */
  public void checkUnchanged() {
    if (open != null && bytesChecked < bytesRead) {
      open.checkUnchanged();
      bytesChecked = bytesRead;
    }
  }

  @Override
  public void close() {
    if (open != null) {
      open.close();
      open = null;
    }
  }
}
