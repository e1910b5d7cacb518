package dev.tarn.exec.window;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.exec.window.FrameDefinition.Bound.Kind;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a frame. */
final class FrameFinder {
  private final FrameDefinition frame;
  private final WindowRows rows;
  private final @Nullable MarkedRows peers;

  FrameFinder(FrameDefinition frame, WindowRows rows) {
    this.frame = frame;
    this.rows = rows;
    boolean excludesPeers =
        frame.exclusion() == FrameDefinition.Exclusion.GROUP
            || frame.exclusion() == FrameDefinition.Exclusion.TIES;
    boolean unbounded =
        frame.start().kind() == Kind.UNBOUNDED_PRECEDING
            && frame.end().kind() == Kind.UNBOUNDED_FOLLOWING;
    peers =
        (excludesPeers || (frame.unit() != FrameDefinition.Unit.ROWS && !unbounded))
            ? rows.peers()
            : null;
  }

  Finder newFinder() {
    return new Finder();
  }

  /** Finds frames for one worker. */
  final class Finder {
    private final RowRanges whole = new RowRanges(rows.batchSize());
    private final RowRanges[] pieces;

    private Finder() {
      int count =
          switch (frame.exclusion()) {
            case NO_OTHERS -> 1;
            case CURRENT_ROW, GROUP -> 2;
            case TIES -> 3;
          };
      pieces = new RowRanges[count];
      Arrays.setAll(pieces, _ -> count == 1 ? whole : new RowRanges(rows.batchSize()));
    }

    /**
     * Returns the frame of each row of a batch. An EXCLUDE clause splits a frame into up to three
     * pieces, which are returned in order. No range ends before it starts. The caller may overwrite
     * the ranges.
     */
    RowRanges[] find(BatchPosition batch) {
      findBound(frame.start(), false, batch, whole.starts());
      findBound(frame.end(), true, batch, whole.ends());
      clamp(whole, batch.partitions(), batch.count());
      if (pieces.length > 1) {
        exclude(batch);
      }
      return pieces;
    }

    private void exclude(BatchPosition batch) {
      RowRanges excluded =
          frame.exclusion() == FrameDefinition.Exclusion.CURRENT_ROW ? null : peersOf(batch);
      for (int i = 0; i < batch.count(); i++) {
        int row = batch.from() + i;
        cut(pieces[0], i, 0, excluded == null ? row : excluded.starts()[i]);
        if (frame.exclusion() == FrameDefinition.Exclusion.TIES) {
          cut(pieces[1], i, row, row + 1);
        }
        cut(
            pieces[pieces.length - 1],
            i,
            excluded == null ? row + 1 : excluded.ends()[i],
            Integer.MAX_VALUE);
      }
    }

    private void cut(RowRanges piece, int index, int from, int to) {
      int start = whole.starts()[index];
      int end = whole.ends()[index];
      piece.starts()[index] = Math.clamp(from, start, end);
      piece.ends()[index] = Math.clamp(to, start, end);
    }
  }

  private void findBound(
      FrameDefinition.Bound bound, boolean isEnd, BatchPosition batch, int[] target) {
    int count = batch.count();
    switch (bound.kind()) {
      case UNBOUNDED_PRECEDING ->
          System.arraycopy(batch.partitions().starts(), 0, target, 0, count);
      case UNBOUNDED_FOLLOWING -> System.arraycopy(batch.partitions().ends(), 0, target, 0, count);
      case CURRENT_ROW -> findCurrent(isEnd, batch, target);
      case PRECEDING, FOLLOWING -> {
        Column offsets = rows.column(bound.offsetColumn());
        int sign = bound.kind() == Kind.PRECEDING ? -1 : 1;
        switch (frame.unit()) {
          case ROWS -> countRows(offsets, sign, isEnd ? 1 : 0, batch, target);
          case GROUPS -> countGroups(offsets, sign, isEnd ? 1 : 0, batch, target);
          case RANGE -> {
            findCurrent(isEnd, batch, target);
            new RangeSearch(rows, offsets, sign, isEnd).find(batch, target);
          }
        }
      }
    }
  }

  private void findCurrent(boolean isEnd, BatchPosition batch, int[] target) {
    if (frame.unit() == FrameDefinition.Unit.ROWS) {
      countFrom(batch.from() + (isEnd ? 1L : 0L), batch.count(), target);
    } else {
      RowRanges spans = peersOf(batch);
      System.arraycopy(isEnd ? spans.ends() : spans.starts(), 0, target, 0, batch.count());
    }
  }

  private static void countRows(
      Column offsets, int sign, int past, BatchPosition batch, int[] target) {
    int from = batch.from();
    if (offsets.isConstant()) {
      countFrom(from + past + (sign * Parameters.frameOffset(offsets, 0)), batch.count(), target);
      return;
    }
    for (int i = 0; i < batch.count(); i++) {
      long row = from + i + past + (sign * Parameters.frameOffset(offsets, from + i));
      target[i] = Math.clamp(row, 0, Integer.MAX_VALUE);
    }
  }

  private void countGroups(Column offsets, int sign, int past, BatchPosition batch, int[] target) {
    MarkedRows groups = Objects.requireNonNull(peers);
    int groupCount = groups.count();
    for (int i = 0; i < batch.count(); i++) {
      int row = batch.from() + i;
      long group =
          groups.before(row + 1) - 1 + past + (sign * Parameters.frameOffset(offsets, row));
      target[i] = groups.row(Math.clamp(group, 0, groupCount));
    }
  }

  private RowRanges peersOf(BatchPosition batch) {
    return batch.peers(Objects.requireNonNull(peers));
  }

  private static void countFrom(long first, int count, int[] target) {
    int start = Math.clamp(first, -Batch.MAX_ROWS, Integer.MAX_VALUE - Batch.MAX_ROWS);
    for (int i = 0; i < count; i++) {
      target[i] = start + i;
    }
  }

  private static void clamp(RowRanges frames, RowRanges partitions, int count) {
    int[] starts = frames.starts();
    int[] ends = frames.ends();
    int[] least = partitions.starts();
    int[] greatest = partitions.ends();
    for (int i = 0; i < count; i++) {
      starts[i] = Math.min(Math.max(starts[i], least[i]), greatest[i]);
      ends[i] = Math.min(Math.max(ends[i], starts[i]), greatest[i]);
    }
  }
}
