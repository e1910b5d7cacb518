package dev.tarn.exec.spill;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.runtime.memory.MemoryAccount;
import dev.tarn.runtime.memory.SpillFile;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A temporary file to which one thread writes blocks, each built in place in a buffer. */
public final class BlockFile {
  private static final int FLUSH_BYTES = 96 << 10;

  private final MemoryAccount memory;
  private @Nullable SpillFile file;
  private MemorySegment buffer = MemorySegment.NULL;
  private long written;
  private long blockStart;
  private long position;

  /** The file is created when it is first needed, and deleted when {@code memory} is closed. */
  public BlockFile(MemoryAccount memory) {
    this.memory = memory;
  }

  /** The buffer, with room for {@code bytes} more after {@link #position()}. */
  public MemorySegment reserve(long bytes) {
    if (position - blockStart + bytes > Integer.MAX_VALUE) {
      throw new TarnException(
          SqlState.LIMIT_EXCEEDED, "A batch of more than 2 GB cannot be spilled");
    }
    buffer = memory.ensure(buffer, position + bytes, position);
    return buffer;
  }

  /** Where the next byte goes in the buffer. */
  public long position() {
    return position;
  }

  /** Where the current block starts in the buffer. */
  public long blockStart() {
    return blockStart;
  }

  public void advance(long bytes) {
    position += bytes;
  }

  /** Makes a block of what was written since the last one. */
  public void endBlock(BlockList list, int rows) {
    list.add(written + blockStart, (int) (position - blockStart), rows);
    blockStart = position;
    if (position >= FLUSH_BYTES) {
      write();
    }
  }

  /** Makes all blocks readable, and frees the buffer. More may follow. */
  public void flush() {
    write();
    memory.free(buffer);
    buffer = MemorySegment.NULL;
  }

  void read(long offset, MemorySegment target, int bytes) {
    if (bytes > 0) {
      Objects.requireNonNull(file).read(offset, target, bytes);
    }
  }

  private void write() {
    if (position > 0) {
      if (file == null) {
        file = memory.newSpillFile();
      }
      file.append(buffer, position);
      written += position;
      position = 0;
      blockStart = 0;
    }
  }
}
