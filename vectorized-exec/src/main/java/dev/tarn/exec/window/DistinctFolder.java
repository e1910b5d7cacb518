package dev.tarn.exec.window;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.exec.aggregate.Accumulator;
import dev.tarn.exec.aggregate.state.States;

/**
 * Computes a DISTINCT aggregate that ignores order over a batch of frames. It is for one thread.
 *
 * <p>A row counts in the frames that contain it but not the previous occurrence of its value. If
 * the frames move forwards, those frames are consecutive. The frames are the leaves of a binary
 * tree, and the row is added to the few nodes that cover its frames. A frame's result then combines
 * the nodes on the path from the root to its leaf. Each row is read only once for the whole batch.
 */
final class DistinctFolder implements FrameAggregate.Method {
  private final BoundAggregate aggregate;
  private final PreviousOccurrences occurrences;
  private final Accumulator accumulator;
  private final AggregateArguments.Reader arguments;

  /**
   * Node 1 is the root, node n has the children 2n and 2n + 1, and the frames are the last half.
   */
  private final States nodes;

  private final StateUpdates updates = new StateUpdates(Batch.MAX_ROWS);

  DistinctFolder(BoundAggregate aggregate, PreviousOccurrences occurrences, int capacity) {
    this.aggregate = aggregate;
    this.occurrences = occurrences;
    accumulator = aggregate.newAccumulator();
    arguments = aggregate.arguments().newReader();
    nodes = aggregate.allocate(2 * capacity);
  }

  @Override
  public Column compute(RowRanges[] pieces, int count) {
    int[] starts = pieces[0].starts();
    int[] ends = pieces[0].ends();
    aggregate.clear(nodes, 0, 2 * count);
    for (int first = 0, end = 1; end <= count; end++) {
      if (end == count
          || starts[end] < starts[end - 1]
          || ends[end] < ends[end - 1]
          || starts[end] >= ends[end - 1]) {
        addRun(starts, ends, first, end, count);
        first = end;
      }
    }
    updates.update(accumulator, arguments, nodes);
    for (int node = 2; node < 2 * count; node++) {
      updates.add(node / 2, node);
      if (updates.room() == 0) {
        updates.combine(accumulator, nodes, nodes);
      }
    }
    updates.combine(accumulator, nodes, nodes);
    return accumulator.finish(nodes, count, count);
  }

  private void addRun(int[] starts, int[] ends, int first, int end, int leaves) {
    int from = first;
    int to = first;
    for (int rank = starts[first]; rank < ends[end - 1]; rank++) {
      while (ends[from] <= rank) {
        from++;
      }
      while (to < end && starts[to] <= rank) {
        to++;
      }
      cover(
          rank,
          leaves + firstAtLeast(starts, from, to, occurrences.afterPrevious(rank)),
          leaves + to);
    }
  }

  private void cover(int rank, int firstLeaf, int endLeaf) {
    if (updates.room() < Integer.SIZE) {
      aggregate.checkCancelled().run();
      updates.update(accumulator, arguments, nodes);
    }
    for (int low = firstLeaf, high = endLeaf; low < high; low = (low + 1) / 2, high /= 2) {
      if (low % 2 == 1) {
        updates.add(rank, low);
      }
      if (high % 2 == 1) {
        updates.add(rank, high - 1);
      }
    }
  }

  private static int firstAtLeast(int[] ascending, int from, int to, int value) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ascending[middle] < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
