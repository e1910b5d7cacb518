package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuffer;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.exec.sort.RowOrder;
import dev.tarn.exec.sort.SortKey;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives another aggregate its rows in an order, and if asked only one of equal rows. The arguments
 * are those of that aggregate, and then the keys.
 */
public final class OrderedInput extends Holistic {
  private final int arguments;
  private final List<SortKey> keys;
  private final boolean distinct;
  private final StateKind inner;
  private final Function<Workspace, Finisher> finishers;

  public OrderedInput(
      List<Type> types,
      List<SortKey> keys,
      boolean distinct,
      StateKind inner,
      Function<Workspace, Finisher> finishers,
      Type resultType) {
    super(types, 0, resultType);
    arguments = types.size() - keys.size();
    this.keys =
        Stream.concat(
                keys.stream(),
                IntStream.range(0, distinct ? arguments : 0).mapToObj(SortKey::ascending))
            .toList();
    this.distinct = distinct;
    this.inner = inner;
    this.finishers = finishers;
  }

  @Override
  GroupReader open(CollectedRows rows, States states, Workspace outer, Allocator memory) {
    Workspace workspace =
        new Workspace(new StateHeap(memory).newWriter(), memory, outer.checkCancelled());
    long bytes = (long) rows.groups() * inner.words() * Long.BYTES;
    States sorted = new States(memory.allocateZeroed(bytes), inner.words(), 0);
    feed(rows, rows.sort(keys, memory), sorted, workspace);
    Column finished = finishers.apply(workspace).finish(sorted, 0, rows.groups());
    return (group, results) -> results.append(finished, group);
  }

  @Override
  boolean readsEmptyGroups() {
    return true;
  }

  private void feed(CollectedRows rows, RowOrder order, States states, Workspace workspace) {
    Feeder feeder = new Feeder(inner, workspace);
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
        count += distinct && order.boundary(position) == RowOrder.TIE ? 0 : 1;
      }
      Column[] columns = new Column[arguments];
      for (int i = 0; i < arguments; i++) {
        columns[i] = buffers[i].gather(rows.column(i), chosen, count);
      }
      feeder.feed(states, groups, null, columns, null, count);
    }
  }
}
