package dev.tarn.exec.row;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import java.lang.foreign.MemorySegment;

/** Reads what {@link NestedPacker} writes. */
final class NestedUnpacker {
  private final Allocator memory;
  private final ColumnBuilder result;
  private MemorySegment text = MemorySegment.NULL;
  private MemorySegment data = MemorySegment.NULL;
  private long position;

  NestedUnpacker(Type type, Allocator memory) {
    this.memory = memory;
    result = new ColumnBuilder(type, memory);
  }

  Column unpack(Column packed) {
    result.clear();
    Column base = packed.base();
    for (int row = 0; row < packed.size(); row++) {
      if (packed.isNull(row)) {
        result.appendNull();
      } else {
        int slot = packed.slot(row);
        data = Views.data(base.values(), base.buffers(), slot);
        position = Views.offset(base.values(), slot);
        text = memory.ensure(text, Views.length(base.values(), slot), 0);
        read(result);
      }
    }
    return result.build();
  }

  private void read(ColumnBuilder target) {
    if (readByte() == NestedPacker.NULL) {
      target.appendNull();
      return;
    }
    switch (target.type().layout()) {
      case LONG -> target.appendLong(readSigned());
      case DOUBLE -> target.appendDouble(Double.longBitsToDouble(KeyBits.ordered(readSigned())));
      case INT128 -> {
        long high = readSigned();
        target.appendInt128(readSigned() ^ Long.MIN_VALUE, high);
      }
      case VIEW -> readString(target);
      case LIST -> {
        while (data.get(Slots.BYTE, position) != NestedPacker.END) {
          read(target.child(0));
        }
        position++;
        target.endNested();
      }
      case STRUCT -> {
        int fields = target.type().children().size();
        for (int i = 0; i < fields; i++) {
          read(target.child(i));
        }
        target.endNested();
      }
    }
  }

  private void readString(ColumnBuilder target) {
    int length = 0;
    for (byte next = readByte(); next != NestedPacker.END; next = readByte()) {
      text.set(Slots.BYTE, length++, next == NestedPacker.ESCAPE ? (byte) (readByte() - 1) : next);
    }
    target.appendBytes(text, 0, length);
  }

  private long readSigned() {
    long word = data.get(Slots.LONG, position);
    position += Long.BYTES;
    return Long.reverseBytes(word) ^ Long.MIN_VALUE;
  }

  private byte readByte() {
    return data.get(Slots.BYTE, position++);
  }
}
