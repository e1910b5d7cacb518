package dev.tarn.runtime.scan;

import java.util.ArrayList;
import java.util.List;

/**
 * The consecutive rows from which one batch is made, and those of them that have passed the filters
 * so far. Each filter that rejects rows starts a new stage.
 */
public final class RowWindow {
  private final int capacity;

  /** For each stage after the first, the positions of its rows among those of the stage before. */
  private final List<int[]> kept = new ArrayList<>();

  private final int[] rows;
  private final int[] composed;
  private Selection selection = Selection.all(0);
  private long number;
  private long firstRow;
  private long resumeAt;
  private int stage;

  public RowWindow(int capacity) {
    this.capacity = capacity;
    rows = new int[capacity];
    composed = new int[capacity];
  }

  public void start(long first, int span) {
    number++;
    firstRow = first;
    resumeAt = first + span;
    stage = 0;
    selection = Selection.all(span);
  }

  /** Returns a number that changes with each call of {@link #start}. */
  public long number() {
    return number;
  }

  public long firstRow() {
    return firstRow;
  }

  /** The row at which the next window may start. */
  public long resumeAt() {
    return resumeAt;
  }

  public Selection selection() {
    return selection;
  }

  public int stage() {
    return stage;
  }

  /**
   * Where a filter writes the positions of the remaining rows that pass, before it calls {@link
   * #keep}.
   */
  public int[] candidates() {
    if (stage == kept.size()) {
      kept.add(new int[capacity]);
    }
    return kept.get(stage);
  }

  public void keep(int count) {
    if (count == selection.count()) {
      return;
    }
    int[] positions = candidates();
    if (stage > 0) {
      compose(selection.rows(), positions, count, rows);
    }
    selection = new Selection(stage == 0 ? positions : rows, count, selection.span());
    stage++;
  }

  /** Rejects all rows of the group before {@code row}, which may lie beyond this window. */
  public void dropUntil(long row) {
    int dropped = selection.countBelow(row - firstRow);
    int[] positions = candidates();
    for (int i = dropped; i < selection.count(); i++) {
      positions[i - dropped] = i;
    }
    keep(selection.count() - dropped);
    resumeAt = Math.max(resumeAt, row);
  }

  /** The positions of the remaining rows among those of an earlier stage. */
  public int[] positionsIn(int earlier) {
    if (earlier == 0) {
      return selection.rows();
    }
    int[] positions = kept.get(stage - 1);
    for (int step = stage - 2; step >= earlier; step--) {
      compose(kept.get(step), positions, selection.count(), composed);
      positions = composed;
    }
    return positions;
  }

  /**
   * Looks up each position in {@code outer}. The target may be one of the inputs, because positions
   * ascend.
   */
  private static void compose(int[] outer, int[] positions, int count, int[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = outer[positions[i]];
    }
  }
}
