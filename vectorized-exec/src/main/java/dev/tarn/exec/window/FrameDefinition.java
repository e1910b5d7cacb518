package dev.tarn.exec.window;

import java.util.stream.IntStream;

/** The rows of a partition that a function sees from each row. */
public record FrameDefinition(Unit unit, Bound start, Bound end, Exclusion exclusion) {
  /** What an offset counts. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** The rows that are left out. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /**
   * One end of a frame.
   *
   * @param offsetColumn for PRECEDING and FOLLOWING. It is BIGINT for ROWS and GROUPS. For RANGE it
   *     is an exact number of the order key's scale, a DOUBLE or an INTERVAL, as the key requires.
   */
  public record Bound(Kind kind, int offsetColumn) {
    /** Where a bound lies. */
    public enum Kind {
      UNBOUNDED_PRECEDING,
      PRECEDING,
      CURRENT_ROW,
      FOLLOWING,
      UNBOUNDED_FOLLOWING
    }
  }

  /** The columns that hold offsets. */
  IntStream offsetColumns() {
    return IntStream.of(start.offsetColumn, end.offsetColumn)
        .filter(column -> column != WindowCall.NONE);
  }

  /** Whether a bound lies at a distance from the value of the order key. */
  boolean readsOrderKey() {
    return unit == Unit.RANGE && offsetColumns().findAny().isPresent();
  }
}
