package dev.tarn.exec.kernel.compare;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.exec.hash.Hashing;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.Selector;
import dev.tarn.exec.row.SlotForm;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests membership of a fixed set: by bitmap for integers in a narrow range, else by hash. */
public final class InSelector implements Selector {
  /** A bitmap is used while it is not much larger than a hash table would be. */
  private static final long BITS_PER_MEMBER = 256;

  private static final long SMALL_BITMAP = 1 << 18;

  private final Column members;
  private final SlotForm form;
  private long smallest;
  private long[] bitmap = {};

  /** Open addressing: a member's index plus one, or 0 for an empty place. */
  private int[] table = {};

  private long[] hashes = {};

  /** A selector of the given values, none of which is NULL. */
  public InSelector(Type type, List<? extends @Nullable Object> values, Allocator memory) {
    members = new SlotForm(type, memory).key(Values.column(type, values, memory));
    form = new SlotForm(type, memory);
    if (members.layout() != Layout.LONG || !buildBitmap()) {
      buildTable();
    }
  }

  private boolean buildBitmap() {
    long[] values = new long[members.size()];
    Arrays.setAll(values, i -> Slots.getLong(members.values(), i));
    smallest = Arrays.stream(values).min().orElse(0);
    long span = Arrays.stream(values).max().orElse(0) - smallest;
    if (Long.compareUnsigned(span, SMALL_BITMAP + BITS_PER_MEMBER * values.length) > 0) {
      return false;
    }
    bitmap = new long[(int) (span >>> 6) + 1];
    for (long value : values) {
      bitmap[(int) ((value - smallest) >>> 6)] |= 1L << (value - smallest);
    }
    return true;
  }

  private void buildTable() {
    table = new int[Math.max(256, 8 * Integer.highestOneBit(members.size()))];
    hash(members);
    for (int i = 0; i < members.size(); i++) {
      table[find(members, i)] = i + 1;
    }
  }

  @Override
  public int select(KernelContext context, int[] selected) {
    Column keys = form.key(context.argument(0));
    if (bitmap.length > 0) {
      return selectByBitmap(keys.values(), smallest, bitmap, context.size(), selected);
    }
    hash(keys);
    int count = 0;
    for (int row = 0; row < context.size(); row++) {
      selected[count] = row;
      count += Integer.signum(table[find(keys, row)]);
    }
    return count;
  }

  private static int selectByBitmap(
      MemorySegment values, long smallest, long[] bitmap, int size, int[] selected) {
    int count = 0;
    for (int row = 0; row < size; row++) {
      long offset = Slots.getLong(values, row) - smallest;
      long inside = ((offset >>> 6) - bitmap.length) >> 63;
      selected[count] = row;
      count += (int) ((bitmap[(int) ((offset >>> 6) & inside)] >>> offset) & inside & 1);
    }
    return count;
  }

  private void hash(Column keys) {
    if (hashes.length < keys.size()) {
      hashes = new long[Math.max(keys.size(), 2 * hashes.length)];
    }
    Hashing.hash(new Column[] {keys}, keys.size(), hashes);
  }

  /** The place of a hashed row's value in the table, or the empty place where it would be. */
  private int find(Column keys, int row) {
    int place = (int) hashes[row] & (table.length - 1);
    while (table[place] != 0 && !isMember(keys, row, table[place] - 1)) {
      place = (place + 1) & (table.length - 1);
    }
    return place;
  }

  private boolean isMember(Column keys, int row, int member) {
    MemorySegment left = keys.values();
    MemorySegment right = members.values();
    return switch (keys.layout()) {
      case VIEW ->
          Views.equal(
              Slots.low(left, row),
              Slots.high(left, row),
              keys.buffers(),
              Slots.low(right, member),
              Slots.high(right, member),
              members.buffers());
      case INT128 ->
          Slots.low(left, row) == Slots.low(right, member)
              && Slots.high(left, row) == Slots.high(right, member);
      default -> Slots.getLong(left, row) == Slots.getLong(right, member);
    };
  }
}
