package dev.tarn.exec.window;

import dev.tarn.api.column.Batch;
import dev.tarn.exec.aggregate.Accumulator;
import dev.tarn.exec.aggregate.state.States;
import dev.tarn.exec.row.Workers;
import dev.tarn.exec.runtime.PerWorker;
import java.util.stream.IntStream;

/**
 * The states of an aggregate over runs of 16 rows, 256 rows and so on, so that any range of rows is
 * a few rows and a few states.
 */
final class SegmentTree {
  static final int FANOUT = 16;

  private static final int NODES_PER_CALL = Batch.MAX_ROWS / FANOUT;

  private final States nodes;

  /** The first node of each level from the lowest, and last the number of nodes. */
  private final int[] levelStarts;

  /** Builds the tree, in which a run at the end that is not whole has no node. */
  SegmentTree(BoundAggregate aggregate, Workers workers) {
    IntStream.Builder starts = IntStream.builder().add(0);
    int total = 0;
    for (int count = aggregate.arguments().count() / FANOUT; count > 0; count /= FANOUT) {
      total += count;
      starts.add(total);
    }
    levelStarts = starts.build().toArray();
    nodes = aggregate.allocate(total);
    PerWorker<Builder> builders = new PerWorker<>(workers.count(), _ -> new Builder(aggregate));
    for (int level = 0; level + 1 < levelStarts.length; level++) {
      int current = level;
      int children = FANOUT * (levelStarts[level + 1] - levelStarts[level]);
      workers.forBlocks(
          children,
          (worker, from, to) -> builders.get(worker).build(current, from / FANOUT, to / FANOUT));
    }
  }

  States nodes() {
    return nodes;
  }

  /** The most nodes that {@link #cover} adds. */
  int longestCover() {
    return 2 * FANOUT * levelStarts.length;
  }

  /**
   * Queues updates that add the lowest-level nodes from {@code from} to {@code to} to a state, in
   * order. It uses nodes of higher levels where it can.
   */
  void cover(int from, int to, int state, StateUpdates updates) {
    cover(0, from, to, state, updates);
  }

  private void cover(int level, int from, int to, int state, StateUpdates updates) {
    int start = levelStarts[level];
    int firstParent = Math.ceilDiv(from, FANOUT);
    int endParent = to / FANOUT;
    if (firstParent >= endParent) {
      updates.addAll(start + from, start + to, state);
    } else {
      updates.addAll(start + from, start + (firstParent * FANOUT), state);
      cover(level + 1, firstParent, endParent, state, updates);
      updates.addAll(start + (endParent * FANOUT), start + to, state);
    }
  }

  private final class Builder {
    private final BoundAggregate aggregate;
    private final Accumulator accumulator;
    private final AggregateArguments.Reader arguments;
    private final StateUpdates updates;

    Builder(BoundAggregate aggregate) {
      this.aggregate = aggregate;
      accumulator = aggregate.newAccumulator();
      arguments = aggregate.arguments().newReader();
      updates = new StateUpdates(Math.min(Batch.MAX_ROWS, aggregate.arguments().count()));
    }

    void build(int level, int from, int to) {
      int firstChild = level == 0 ? 0 : levelStarts[level - 1];
      aggregate.clear(nodes, levelStarts[level] + from, to - from);
      for (int first = from; first < to; first += NODES_PER_CALL) {
        for (int node = first; node < Math.min(to, first + NODES_PER_CALL); node++) {
          updates.addAll(
              firstChild + (node * FANOUT),
              firstChild + ((node + 1) * FANOUT),
              levelStarts[level] + node);
        }
        if (level == 0) {
          updates.update(accumulator, arguments, nodes);
        } else {
          updates.combine(accumulator, nodes, nodes);
        }
      }
    }
  }
}
