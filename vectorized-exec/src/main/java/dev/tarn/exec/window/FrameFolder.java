package dev.tarn.exec.window;

import dev.tarn.api.column.Column;
import dev.tarn.exec.aggregate.Accumulator;
import dev.tarn.exec.aggregate.state.States;

/**
 * Computes an aggregate over a batch of frames, for one thread.
 *
 * <p>Neighbouring frames that move forwards and all overlap the first one share their work. They
 * are cut at a pivot, the first one's end. Each frame's part before it is a few rows and then the
 * next frame's part; its part after it is the previous frame's part and then a few rows.
 *
 * <pre>
 *   frame 0   a b c d |
 *   frame 1     b c d | e
 *   frame 2       c d | e f
 * </pre>
 *
 * So a sliding frame costs a constant time, with no subtraction and in the rows' order. A frame
 * that jumps shares nothing, and costs a walk through the {@link SegmentTree}.
 */
final class FrameFolder {
  /** The regions of states, each with one state for each frame. */
  private static final int RESULTS = 0;

  private static final int LATER_PIECE = 1;
  private static final int STEPS = 2;
  private static final int AFTER_PIVOT = 3;
  private static final int REGIONS = 4;

  private final BoundAggregate aggregate;
  private final boolean ordered;
  private final Accumulator accumulator;
  private final States states;
  private final RangeFolder ranges;
  private final StateUpdates updates;
  private final int[] runEnds;
  private int count;

  FrameFolder(BoundAggregate aggregate, SegmentTree tree, int capacity) {
    this.aggregate = aggregate;
    ordered = aggregate.function().isOrderSensitive();
    accumulator = aggregate.newAccumulator();
    states = aggregate.allocate(REGIONS * capacity);
    ranges = new RangeFolder(tree, states, accumulator, aggregate.arguments().newReader());
    updates = new StateUpdates(2 * capacity);
    runEnds = new int[capacity];
  }

  /** The result for each frame, valid until the next call. */
  Column fold(RowRanges[] pieces, int frames) {
    count = frames;
    foldPiece(pieces[0], cleared(RESULTS));
    for (int piece = 1; piece < pieces.length; piece++) {
      foldPiece(pieces[piece], cleared(LATER_PIECE));
      for (int frame = 0; frame < count; frame++) {
        updates.add((LATER_PIECE * count) + frame, frame);
      }
      updates.combine(accumulator, states, states);
    }
    return accumulator.finish(states, 0, count);
  }

  private void foldPiece(RowRanges piece, int target) {

    int runs = findRuns(piece.starts(), piece.ends(), count, runEnds);
    int steps = cleared(STEPS);
    forRuns(
        runs, (first, end) -> addRanges(piece.starts(), piece.ends(), first, end, target, steps));
    ranges.flush();
    if (runs < count) {
      applyUpdates(runs, (first, end) -> combineBackwards(target + first, target + end));
      int after = ordered ? cleared(AFTER_PIVOT) : steps;
      applyUpdates(runs, (first, end) -> combineForwards(first, end, steps, after));
      applyUpdates(runs, (first, end) -> combineAcrossPivot(first, end, after, target));
    }
  }

  private static int findRuns(int[] starts, int[] ends, int count, int[] runEnds) {
    int runs = 0;
    int pivot = ends[0];
    for (int i = 1; i < count; i++) {
      if (starts[i] >= pivot || starts[i] < starts[i - 1] || ends[i] < ends[i - 1]) {
        runEnds[runs++] = i;
        pivot = ends[i];
      }
    }
    runEnds[runs++] = count;
    return runs;
  }

  private void addRanges(int[] starts, int[] ends, int first, int end, int before, int steps) {
    for (int i = first + 1; i < end; i++) {
      ranges.add(starts[i - 1], starts[i], before + i - 1);
      ranges.add(ends[i - 1], ends[i], steps + i);
    }
    ranges.add(starts[end - 1], ends[first], before + end - 1);
  }

  private void combineBackwards(int first, int end) {
    for (int state = end - 1; state > first; state--) {
      updates.add(state, state - 1);
    }
  }

  /**
   * If the order of rows does not matter, the steps are accumulated in place, without a separate
   * region.
   */
  private void combineForwards(int first, int end, int steps, int after) {
    for (int i = first + 1; i < end; i++) {
      updates.add(after + i - 1, after + i);
      if (ordered) {
        updates.add(steps + i, after + i);
      }
    }
  }

  private void combineAcrossPivot(int first, int end, int after, int target) {
    for (int i = first + 1; i < end; i++) {
      updates.add(after + i, target + i);
    }
  }

  /** Clears a region, and returns its first state. */
  private int cleared(int region) {
    aggregate.clear(states, region * count, count);
    return region * count;
  }

  private void applyUpdates(int runs, RunAction queueUpdates) {
    forRuns(runs, queueUpdates);
    updates.combine(accumulator, states, states);
  }

  private void forRuns(int runs, RunAction action) {
    for (int run = 0; run < runs; run++) {
      action.accept(run == 0 ? 0 : runEnds[run - 1], runEnds[run]);
    }
  }

  private interface RunAction {
    void accept(int first, int end);
  }
}
