package dev.tarn.exec.sort;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.SlotForm;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The columns in which rows are kept for a sort: first the payload, and then each key that the
 * payload does not already hold in its {@linkplain SlotForm#key comparable form}.
 */
public final class SortLayout {
  private static final int NO_COLUMN = -1;

  private record Stored(int column, Type type, boolean asKey) {}

  private final List<Stored> stored = new ArrayList<>();
  private final List<SortKey> keys = new ArrayList<>();
  private final int groupKeys;
  private final int payloadSize;

  /**
   * Lays out rows of the given types.
   *
   * @param payload the columns to read back in order
   * @param groupBy columns that are sorted ahead of {@code orderBy}, only to bring equal values
   *     together
   */
  public SortLayout(
      List<Type> types, List<Integer> payload, List<Integer> groupBy, List<SortKey> orderBy) {
    payload.forEach(column -> stored.add(new Stored(column, types.get(column), false)));
    payloadSize = payload.size();
    groupKeys = groupBy.size();
    groupBy.forEach(column -> addKey(SortKey.ascending(column), types.get(column)));
    orderBy.forEach(key -> addKey(key, types.get(key.column())));
  }

  private SortLayout(SortLayout plain) {
    stored.addAll(plain.stored);
    keys.addAll(plain.keys);
    groupKeys = plain.groupKeys;
    payloadSize = plain.payloadSize;
    addKey(SortKey.ascending(NO_COLUMN), ScalarType.BIGINT);
  }

  /** A layout whose payload is every column. */
  static SortLayout ofWholeRows(List<Type> types, List<Integer> groupBy, List<SortKey> orderBy) {
    return new SortLayout(
        types, IntStream.range(0, types.size()).boxed().toList(), groupBy, orderBy);
  }

  /** The same with one more column and key, for the morsel that each row came from. */
  SortLayout withMorsels() {
    return new SortLayout(this);
  }

  private void addKey(SortKey key, Type type) {
    Stored wanted = new Stored(key.column(), type, SlotForm.hasKeyForm(type));
    if (!stored.contains(wanted)) {
      stored.add(wanted);
    }
    keys.add(key.on(stored.indexOf(wanted)));
  }

  /** The types of the kept columns. */
  List<Type> types() {
    return stored.stream().map(column -> SlotForm.slotType(column.type)).toList();
  }

  /** The group keys and then the order, on the kept columns. */
  List<SortKey> keys() {
    return keys;
  }

  int groupKeys() {
    return groupKeys;
  }

  int payloadSize() {
    return payloadSize;
  }

  /** What turns one thread's input batches into the kept columns. */
  UnaryOperator<Batch> newEncoder(Allocator memory) {
    SlotForm[] forms = SlotForm.array(stored.stream().map(Stored::type).toList(), memory);
    return batch -> {
      Column[] columns = new Column[forms.length];
      for (int i = 0; i < columns.length; i++) {
        Stored target = stored.get(i);
        Column column = batch.column(target.column);
        if (target.asKey) {
          columns[i] = forms[i].key(column);
        } else {
          columns[i] = target.type.isNested() ? forms[i].pack(column) : column;
        }
      }
      return new Batch(batch.size(), columns);
    };
  }
}
