package dev.tarn.exec.row;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns columns of one type into flat columns of 8- or 16-byte slots and back, for one thread. A
 * nested value becomes BINARY. A result is valid until the next call of the same direction, and
 * only while its input is. The slot of a NULL stays arbitrary.
 */
public final class SlotForm {
  private final Type type;
  private final Allocator memory;
  private final ColumnBuffer flat;
  private final ColumnBuffer canonical;
  private @Nullable NestedPacker packer;
  private @Nullable NestedUnpacker unpacker;

  public SlotForm(Type type, Allocator memory) {
    this.type = type;
    this.memory = memory;
    flat = new ColumnBuffer(memory);
    canonical = new ColumnBuffer(memory);
  }

  public static SlotForm[] array(List<Type> types, Allocator memory) {
    return types.stream().map(type -> new SlotForm(type, memory)).toArray(SlotForm[]::new);
  }

  /** The type of the columns that {@link #pack} and {@link #key} return, in that type's layout. */
  public static Type slotType(Type type) {
    return type.isNested() ? ScalarType.BINARY : type;
  }

  /** Whether a column of this type must pass through {@link #key} to be compared or hashed. */
  public static boolean hasKeyForm(Type type) {
    return type.isNested() || !type.equalMeansSame();
  }

  /** The exact values of a column in any encoding. */
  public Column pack(Column column) {
    return type.isNested() ? packer().pack(column, false) : flat.widen(column);
  }

  /**
   * Returns the key form of a column. It is like {@link #pack}, but equal values have equal bits or
   * bytes. Keys also sort like their values: an interval's key as a signed 128-bit integer, and a
   * nested value's key as bytes.
   */
  public Column key(Column column) {
    if (type.isNested()) {
      return packer().pack(column, true);
    }
    Column source = flat.widen(column);
    if (type.equalMeansSame()) {
      return source;
    }
    MemorySegment target = canonical.values(source.layout(), source.size());
    if (type == ScalarType.INTERVAL) {
      canonicalIntervals(source.values(), source.size(), target);
    } else {
      canonicalDoubles(source.values(), source.size(), target);
    }
    return Column.flat(type, source.layout(), source.size(), target, source.validity());
  }

  /** The values of a column of packed slots, which may be in any encoding. */
  public Column unpack(Column slots) {
    if (!type.isNested()) {
      return slots;
    }
    if (unpacker == null) {
      unpacker = new NestedUnpacker(type, memory);
    }
    return unpacker.unpack(slots);
  }

  private NestedPacker packer() {
    if (packer == null) {
      packer = new NestedPacker(memory);
    }
    return packer;
  }

  private static void canonicalDoubles(MemorySegment source, int count, MemorySegment target) {
    for (int row = 0; row < count; row++) {
      Slots.setLong(target, row, KeyBits.canonical(Slots.getDouble(source, row)));
    }
  }

  private static void canonicalIntervals(MemorySegment source, int count, MemorySegment target) {
    for (int row = 0; row < count; row++) {
      long micros = Slots.high(source, row);
      long days = KeyBits.intervalHigh(Slots.low(source, row), micros);
      Slots.setPair(target, row, KeyBits.intervalLow(micros), days);
    }
  }
}
