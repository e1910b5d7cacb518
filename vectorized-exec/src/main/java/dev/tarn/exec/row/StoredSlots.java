package dev.tarn.exec.row;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored column of numbers or strings. A wide type stays {@code LONG} in each batch that fits.
 */
final class StoredSlots implements StoredColumn {
  private final Type type;
  private final BumpAllocator memory;
  private final StringCopier strings;
  private final ColumnBuffer scratch;
  private final List<Part> parts = new ArrayList<>();
  private int capacity;

  private static final class Part {
    Layout layout;
    MemorySegment values;
    @Nullable MemorySegment validity;
    int size;

    Part(Layout layout, MemorySegment values) {
      this.layout = layout;
      this.values = values;
    }
  }

  StoredSlots(Type type, BumpAllocator memory, StringCopier strings, ColumnBuffer scratch) {
    this.type = type;
    this.memory = memory;
    this.strings = strings;
    this.scratch = scratch;
  }

  @Override
  public void startBatch(int rows) {
    capacity = rows;
    Layout layout = type.isWide() ? Layout.LONG : type.layout();
    parts.add(new Part(layout, memory.allocate((long) rows * layout.bytes())));
  }

  @Override
  public void append(Column column, int from, int count) {
    Part part = parts.getLast();
    Column flat = scratch.flatten(column);
    if (part.layout == Layout.LONG && !SlotCopies.fitLongs(flat, from, count)) {
      Column narrow = read(parts.size() - 1);
      part.layout = Layout.INT128;
      part.values = memory.allocate((long) capacity * Layout.INT128.bytes());
      SlotCopies.copy(narrow, 0, part.size, part.layout, part.values, 0);
    }
    SlotCopies.copy(flat, from, count, part.layout, part.values, part.size);
    MemorySegment nulls = flat.validity();
    if (nulls != null) {
      if (part.validity == null) {
        part.validity = memory.allocate(Bitmaps.bytes(capacity));
        Bitmaps.fill(part.validity, capacity, true);
      }
      SlotCopies.copyNulls(nulls, from, count, part.validity, part.size);
    }
    if (part.layout == Layout.VIEW) {
      strings.keep(column, from, count, part.values, part.size);
    }
    part.size += count;
  }

  @Override
  public Column read(int batch) {
    Part part = parts.get(batch);
    MemorySegment[] buffers = part.layout == Layout.VIEW ? strings.buffers() : Column.NO_BUFFERS;
    return Column.flat(type, part.layout, part.size, part.values, part.validity, buffers);
  }
}
