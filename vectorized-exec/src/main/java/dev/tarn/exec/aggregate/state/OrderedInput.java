package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.exec.sort.RowOrder;
import dev.tarn.exec.sort.SortKey;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Implements ORDER BY inside an aggregate call: it sorts each group's rows, removes duplicates if
 * asked, and passes the rows to the inner aggregate. Its arguments are those of the inner
 * aggregate, followed by the sort keys.
 */
public final class OrderedInput extends Holistic {
  private final int arguments;
  private final List<SortKey> keys;
  private final boolean distinct;
  private final StateKind inner;
  private final Function<AggregateWorkspace, Finisher> finishers;

  public OrderedInput(
      List<Type> types,
      List<SortKey> keys,
      boolean distinct,
      StateKind inner,
      Function<AggregateWorkspace, Finisher> finishers,
      Type resultType) {
    super(types, 0, resultType);
    arguments = types.size() - keys.size();
    this.keys = keys;
    this.distinct = distinct;
    this.inner = inner;
    this.finishers = finishers;
  }

  @Override
  GroupReader open(CollectedRows rows, States states, AggregateWorkspace outer, Allocator memory) {
    AggregateWorkspace workspace =
        new AggregateWorkspace(new StateHeap(memory).newWriter(), memory, outer.checkCancelled());
    long bytes = (long) rows.groups() * inner.words() * Long.BYTES;
    States sorted = new States(memory.allocateZeroed(bytes), inner.words(), 0);
    RowOrder order = rows.sort(distinct ? withArguments(keys) : keys, memory);
    apply(rows, order, distinct ? findRepeats(rows, order, memory) : null, sorted, workspace);
    Column finished = finishers.apply(workspace).finish(sorted, 0, rows.groups());
    return (group, results) -> results.append(finished, group);
  }

  @Override
  boolean readsEmptyGroups() {
    return true;
  }

  private List<SortKey> withArguments(List<SortKey> first) {
    return Stream.concat(first.stream(), IntStream.range(0, arguments).mapToObj(SortKey::ascending))
        .toList();
  }

  /** A byte for each row, which is 1 if an earlier row of its group has the same arguments. */
  private MemorySegment findRepeats(CollectedRows rows, RowOrder order, Allocator memory) {
    RowOrder byArguments = keys.isEmpty() ? order : rows.sort(withArguments(List.of()), memory);
    MemorySegment valueOfRow = memory.allocate((long) rows.size() * Integer.BYTES);
    int value = -1;
    for (int position = 0; position < rows.size(); position++) {
      memory.checkCancelledAt(position);
      value += byArguments.boundary(position) == RowOrder.TIE ? 0 : 1;
      Slots.setInt(valueOfRow, byArguments.row(position), value);
    }
    MemorySegment seen = memory.allocateZeroed(value + 1L);
    MemorySegment repeats = memory.allocate(rows.size());
    for (int position = 0; position < rows.size(); position++) {
      memory.checkCancelledAt(position);
      int row = order.row(position);
      int own = Slots.getInt(valueOfRow, row);
      repeats.set(Slots.BYTE, row, seen.get(Slots.BYTE, own));
      seen.set(Slots.BYTE, own, (byte) 1);
    }
    return repeats;
  }

  private void apply(
      CollectedRows rows,
      RowOrder order,
      @Nullable MemorySegment repeats,
      States states,
      AggregateWorkspace workspace) {
    FoldApplier applier = new FoldApplier(inner, workspace);
    ColumnBuffer[] buffers = ColumnBuffer.array(workspace.memory(), arguments);
    int[] chosen = new int[Math.min(rows.size(), Batch.MAX_ROWS)];
    int[] groups = new int[chosen.length];
    int group = 0;
    for (int position = 0; position < rows.size(); ) {
      workspace.checkCancelled().run();
      int count = 0;
      for (; position < rows.size() && count < chosen.length; position++) {
        while (position >= rows.end(group)) {
          group++;
        }
        groups[count] = group;
        chosen[count] = order.row(position);
        count += repeats == null ? 1 : 1 - repeats.get(Slots.BYTE, chosen[count]);
      }
      Column[] columns = new Column[arguments];
      for (int i = 0; i < arguments; i++) {
        columns[i] = buffers[i].gather(rows.column(i), chosen, count);
      }
      applier.apply(states, groups, null, columns, null, count);
    }
  }
}
