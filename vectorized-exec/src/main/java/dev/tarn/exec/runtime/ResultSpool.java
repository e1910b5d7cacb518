package dev.tarn.exec.runtime;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.memory.MemoryAccount;
import dev.tarn.runtime.memory.SpillFile;
import dev.tarn.runtime.memory.SpillSpace;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file for result rows that the reader has not asked for yet. It stores the segments of
 * flat columns as they are, so writing needs no memory. The file is deleted whenever all of its
 * batches have been read.
 */
final class ResultSpool {
  /** A range of the file. */
  record Extent(long position, long bytes) {}

  /** A {@link Column} whose segments are in the file. */
  record StoredColumn(
      Type type,
      int size,
      Extent values,
      @Nullable Extent validity,
      List<Extent> buffers,
      List<StoredColumn> children) {}

  private final MemoryAccount parent;
  private final SpillSpace space;
  private @Nullable MemoryAccount fileOwner;
  private volatile @Nullable SpillFile file;
  private int unreadBatches;

  ResultSpool(MemoryAccount parent, SpillSpace space) {
    this.parent = parent;
    this.space = space;
  }

  long bytes() {
    SpillFile current = file;
    return current == null ? 0 : current.size();
  }

  /**
   * Writes the columns of one batch. Spooling is optional, so this returns null if the temporary
   * space is scarce or the file cannot be written.
   */
  synchronized @Nullable List<StoredColumn> tryWrite(List<Column> columns) {
    if (!space.isMostlyFree()) {
      return null;
    }
    try {
      if (file == null) {
        fileOwner = parent.child();
        file = fileOwner.newSpillFile();
      }
      List<StoredColumn> stored = columns.stream().map(this::write).toList();
      unreadBatches++;
      return stored;
    } catch (TarnException _) {
      deleteIfAllRead();
      return null;
    }
  }

  private StoredColumn write(Column column) {
    MemorySegment validity = column.validity();
    long[] usedBytes = usedBufferBytes(column);
    List<Extent> buffers = new ArrayList<>();
    for (int i = 0; i < usedBytes.length; i++) {
      buffers.add(
          write(usedBytes[i] == 0 ? MemorySegment.NULL : column.buffers()[i], usedBytes[i]));
    }
    return new StoredColumn(
        column.type(),
        column.size(),
        write(column.values(), (long) column.size() * column.layout().bytes()),
        validity == null ? null : write(validity, Bitmaps.bytes(column.size())),
        buffers,
        column.children().stream().map(this::write).toList());
  }

  /** For each string buffer of a column, the end of the last string that a row refers to. */
  private static long[] usedBufferBytes(Column column) {
    long[] ends = new long[column.buffers().length];
    for (int row = 0; column.layout() == Layout.VIEW && row < column.size(); row++) {
      int length = (int) Slots.low(column.values(), row);
      if (length > Views.MAX_INLINE) {
        long reference = Slots.high(column.values(), row);
        ends[(int) reference] = Math.max(ends[(int) reference], (reference >>> 32) + length);
      }
    }
    return ends;
  }

  private Extent write(MemorySegment segment, long bytes) {
    SpillFile target = Objects.requireNonNull(file);
    Extent extent = new Extent(target.size(), bytes);
    target.append(segment, bytes);
    return extent;
  }

  /** Reads a batch back, which is done once for each batch. */
  List<Column> read(List<StoredColumn> stored, MemoryAccount memory) {
    List<Column> columns = stored.stream().map(column -> read(column, memory)).toList();
    synchronized (this) {
      unreadBatches--;
      deleteIfAllRead();
    }
    return columns;
  }

  private Column read(StoredColumn stored, MemoryAccount memory) {
    MemorySegment[] buffers = new MemorySegment[stored.buffers.size()];
    Arrays.setAll(
        buffers,
        i ->
            stored.buffers.get(i).bytes == 0
                ? MemorySegment.NULL
                : read(stored.buffers.get(i), Views.SLACK, memory));
    return new Column(
        stored.type,
        stored.type.layout(),
        Column.Encoding.FLAT,
        stored.size,
        read(stored.values, 0, memory),
        stored.validity == null ? null : read(stored.validity, 0, memory),
        buffers,
        stored.children.stream().map(child -> read(child, memory)).toList(),
        null);
  }

  private MemorySegment read(Extent extent, int slack, MemoryAccount memory) {
    MemorySegment segment = memory.allocate(extent.bytes + slack);
    Objects.requireNonNull(file).read(extent.position, segment, extent.bytes);
    return segment;
  }

  private void deleteIfAllRead() {
    if (unreadBatches == 0 && fileOwner != null) {
      fileOwner.close();
      fileOwner = null;
      file = null;
    }
  }
}
