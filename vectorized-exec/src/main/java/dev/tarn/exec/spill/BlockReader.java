package dev.tarn.exec.spill;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Reads what a {@link BlockWriter} wrote, for one thread. */
public final class BlockReader {
  private final List<Type> types;
  private final Allocator memory;
  private final ColumnBuffer[] buffers;
  private final long[] low = new long[Batch.MAX_ROWS];
  private final long[] high = new long[Batch.MAX_ROWS];
  private MemorySegment block = MemorySegment.NULL;
  private long position;

  public BlockReader(List<Type> types, Allocator memory) {
    this.types = types;
    this.memory = memory;
    buffers = ColumnBuffer.array(memory, types.size());
  }

  /** A block as flat columns, which are valid until the next call. */
  public Batch read(BlockList list, int index) {
    block = list.read(index, block, memory);
    position = 0;
    int count = list.size(index);
    Column[] columns = new Column[buffers.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = readColumn(types.get(i), count, buffers[i]);
    }
    return new Batch(count, columns);
  }

  private Column readColumn(Type type, int count, ColumnBuffer buffer) {
    int flags = block.get(Slots.BYTE, position++);
    MemorySegment validity = null;
    if ((flags & BlockWriter.HAS_NULLS) != 0) {
      validity = buffer.validity(count);
      MemorySegment.copy(block, position, validity, 0, Bitmaps.bytes(count));
      position += Bitmaps.bytes(count);
    }
    boolean twoWords = (flags & BlockWriter.TWO_WORDS) != 0;
    Layout layout = type.isWide() && !twoWords ? Layout.LONG : type.layout();
    if (layout == Layout.VIEW) {
      position += Long.BYTES + block.get(Slots.LONG, position);
    }
    MemorySegment values = buffer.values(layout, count);
    position += WordPacking.unpack(block, position, count, low);
    if (twoWords) {
      position += WordPacking.unpack(block, position, count, high);
      interleave(low, high, count, values);
    } else {
      MemorySegment.copy(low, 0, values, Slots.LONG, 0, count);
    }
    return Column.flat(
        type,
        layout,
        count,
        values,
        validity,
        layout == Layout.VIEW ? new MemorySegment[] {block} : Column.NO_BUFFERS);
  }

  private static void interleave(long[] low, long[] high, int count, MemorySegment values) {
    for (int i = 0; i < count; i++) {
      Slots.setPair(values, i, low[i], high[i]);
    }
  }
}
