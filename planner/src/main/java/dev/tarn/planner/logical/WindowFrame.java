package dev.tarn.planner.logical;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of its partition that a window function sees. */
public record WindowFrame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
  /** The frame of a window that names none. */
  public static final WindowFrame DEFAULT =
      new WindowFrame(
          Unit.RANGE,
          new Bound(Side.UNBOUNDED_PRECEDING, null),
          new Bound(Side.CURRENT_ROW, null),
          Exclusion.NO_OTHERS);

  /** What an offset counts. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** Where a bound lies. */
  public enum Side {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /** The rows that EXCLUDE leaves out. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /**
   * One end of a frame.
   *
   * @param offset for PRECEDING and FOLLOWING: a BIGINT for ROWS and GROUPS, and for RANGE a value
   *     that can be added to the order key
   */
  public record Bound(Side side, @Nullable Variable offset) {}

  List<Variable> offsets() {
    return Lists.append(Lists.<Variable>append(List.of(), start.offset()), end.offset());
  }

  WindowFrame rewrite(Rewriter rewriter) {
    return new WindowFrame(
        unit,
        new Bound(start.side(), rewriter.optional(start.offset())),
        new Bound(end.side(), rewriter.optional(end.offset())),
        exclusion);
  }
}
