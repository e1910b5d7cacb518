package dev.tarn.exec.window;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.exec.aggregate.Accumulator;
import dev.tarn.exec.aggregate.state.States;

/**
 * Computes a DISTINCT aggregate that ignores order over a batch of frames, for one thread.
 *
 * <p>A row counts in the frames that hold it and do not hold its value's previous occurrence. Among
 * frames that move forwards those are a range, so the row is added to the few nodes of a binary
 * tree over the frames that cover it. A frame's result is then the nodes above it. Each row of the
 * frames is read once for the whole batch.
 */
final class DistinctFolder implements FrameAggregate.Method {
  private final Folding folding;
  private final Repeats repeats;
  private final Accumulator accumulator;
  private final Arguments.Reader arguments;

  /**
   * Node 1 is the root, node n has the children 2n and 2n + 1, and the frames are the last half.
   */
  private final States nodes;

  private final Links links = new Links(Batch.MAX_ROWS);

  DistinctFolder(Folding folding, Repeats repeats, int capacity) {
    this.folding = folding;
    this.repeats = repeats;
    accumulator = folding.newAccumulator();
    arguments = folding.arguments().newReader();
    nodes = folding.allocate(2 * capacity);
  }

  @Override
  public Column compute(Spans[] pieces, int count) {
    int[] starts = pieces[0].starts();
    int[] ends = pieces[0].ends();
    folding.clear(nodes, 0, 2 * count);
    for (int first = 0, end = 1; end <= count; end++) {
      if (end == count
          || starts[end] < starts[end - 1]
          || ends[end] < ends[end - 1]
          || starts[end] >= ends[end - 1]) {
        addRun(starts, ends, first, end, count);
        first = end;
      }
    }
    links.update(accumulator, arguments, nodes);
    for (int node = 2; node < 2 * count; node++) {
      links.add(node / 2, node);
      if (links.room() == 0) {
        links.combine(accumulator, nodes, nodes);
      }
    }
    links.combine(accumulator, nodes, nodes);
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
          rank, leaves + firstAtLeast(starts, from, to, repeats.afterPrevious(rank)), leaves + to);
    }
  }

  private void cover(int rank, int firstLeaf, int endLeaf) {
    if (links.room() < Integer.SIZE) {
      folding.checkCancelled().run();
      links.update(accumulator, arguments, nodes);
    }
    for (int low = firstLeaf, high = endLeaf; low < high; low = (low + 1) / 2, high /= 2) {
      if (low % 2 == 1) {
        links.add(rank, low);
      }
      if (high % 2 == 1) {
        links.add(rank, high - 1);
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
