package dev.tarn.exec.window;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.aggregate.Accumulator;
import dev.tarn.exec.aggregate.state.States;

/**
 * Adds ranges of rows to empty states, for one thread. The work is queued, so that the aggregate
 * sees whole batches: each range's first rows, then its nodes of the tree, then its last rows.
 */
final class RangeFolder {
  private static final int SHORT_RANGE = 2 * SegmentTree.FANOUT;

  private final SegmentTree tree;
  private final States states;
  private final Accumulator accumulator;
  private final AggregateArguments.Reader arguments;
  private final StateUpdates heads = new StateUpdates(Batch.MAX_ROWS);
  private final StateUpdates nodes = new StateUpdates(Batch.MAX_ROWS / 4);
  private final StateUpdates tails = new StateUpdates(Batch.MAX_ROWS / 4);

  RangeFolder(
      SegmentTree tree,
      States states,
      Accumulator accumulator,
      AggregateArguments.Reader arguments) {
    this.tree = tree;
    this.states = states;
    this.accumulator = accumulator;
    this.arguments = arguments;
  }

  /** Queues a range of rows for a state. A state gets at most one range. */
  void add(int from, int to, int state) {
    if (heads.room() < SHORT_RANGE) {
      flush();
    }
    if (to - from == 1) {
      heads.add(from, state);
    } else if (to - from <= SHORT_RANGE) {
      heads.addAll(from, to, state);
    } else {
      addLong(from, to, state);
    }
  }

  void flush() {
    heads.update(accumulator, arguments, states);
    nodes.combine(accumulator, tree.nodes(), states);
    tails.update(accumulator, arguments, states);
  }

  private void addLong(int from, int to, int state) {
    if (nodes.room() < tree.longestCover() || tails.room() < SegmentTree.FANOUT) {
      flush();
    }
    int firstNode = Math.ceilDiv(from, SegmentTree.FANOUT);
    int endNode = to / SegmentTree.FANOUT;
    heads.addAll(from, firstNode * SegmentTree.FANOUT, state);
    tree.cover(firstNode, endNode, state, nodes);
    tails.addAll(endNode * SegmentTree.FANOUT, to, state);
  }
}
