package dev.tarn.exec.row;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.lang.foreign.MemorySegment;

/**
 * Writes nested values as bytes that sort as the values do.
 *
 * <p>Each value starts with {@link #VALUE} or is just {@link #NULL}. Numbers follow big-endian with
 * the sign flipped. A list or a string ends with {@link #END}, so in a string the bytes 0 and 1 are
 * written as {@link #ESCAPE} and the byte plus one.
 */
final class NestedPacker {
  static final byte END = 0;
  static final byte VALUE = 1;
  static final byte NULL = 2;
  static final byte ESCAPE = 1;

  private final Allocator memory;
  private final ColumnBuilder packed;
  private MemorySegment bytes = MemorySegment.NULL;
  private long length;

  NestedPacker(Allocator memory) {
    this.memory = memory;
    packed = new ColumnBuilder(ScalarType.BINARY, memory);
  }

  Column pack(Column column, boolean asKey) {
    packed.clear();
    for (int row = 0; row < column.size(); row++) {
      if (column.isNull(row)) {
        packed.appendNull();
      } else {
        length = 0;
        write(column, row, asKey);
        packed.appendBytes(bytes, 0, (int) length);
      }
    }
    return packed.build();
  }

  private void write(Column column, int row, boolean asKey) {
    if (column.isNull(row)) {
      writeByte(NULL);
      return;
    }
    writeByte(VALUE);
    Column base = column.base();
    MemorySegment values = base.values();
    int slot = column.slot(row);
    switch (base.layout()) {
      case LONG -> writeInteger(base.type(), Slots.getLong(values, slot));
      case DOUBLE -> {
        long bits =
            asKey ? KeyBits.canonical(Slots.getDouble(values, slot)) : Slots.getLong(values, slot);
        writeSigned(KeyBits.ordered(bits));
      }
      case INT128 -> {
        long low = Slots.low(values, slot);
        long high = Slots.high(values, slot);
        if (asKey && base.type() == ScalarType.INTERVAL) {
          writeInt128(KeyBits.intervalLow(high), KeyBits.intervalHigh(low, high));
        } else {
          writeInt128(low, high);
        }
      }
      case VIEW -> writeString(base, slot);
      case LIST -> {
        long list = Slots.getLong(values, slot);
        for (int i = 0; i < Slots.listLength(list); i++) {
          write(base.children().getFirst(), Slots.listOffset(list) + i, asKey);
        }
        writeByte(END);
      }
      case STRUCT -> {
        for (Column field : base.children()) {
          write(field, slot, asKey);
        }
      }
    }
  }

  private void writeInteger(Type type, long value) {
    if (type.isWide()) {
      writeInt128(value, value >> 63);
    } else {
      writeSigned(value);
    }
  }

  private void writeInt128(long low, long high) {
    writeSigned(high);
    writeSigned(low ^ Long.MIN_VALUE);
  }

  private void writeString(Column column, int slot) {
    MemorySegment data = Views.data(column.values(), column.buffers(), slot);
    long start = Views.offset(column.values(), slot);
    long end = start + Views.length(column.values(), slot);
    for (long at = start; at < end; at++) {
      byte next = data.get(Slots.BYTE, at);
      if (next == END || next == ESCAPE) {
        writeByte(ESCAPE);
        next++;
      }
      writeByte(next);
    }
    writeByte(END);
  }

  private void writeSigned(long value) {
    reserve(Long.BYTES);
    bytes.set(Slots.LONG, length, Long.reverseBytes(value ^ Long.MIN_VALUE));
    length += Long.BYTES;
  }

  private void writeByte(byte value) {
    reserve(1);
    bytes.set(Slots.BYTE, length++, value);
  }

  private void reserve(int more) {
    if (length + more > bytes.byteSize()) {
      if (length >= 1 << 30) {
        throw new TarnException(
            SqlState.LIMIT_EXCEEDED,
            "A list, map or struct takes more than 1 GB to compare or keep");
      }
      bytes = memory.ensure(bytes, length + more, length);
    }
  }
}
