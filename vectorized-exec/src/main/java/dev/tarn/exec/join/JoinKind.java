package dev.tarn.exec.join;

/** Which rows a join puts out. A pair matches if all keys and the residual condition are true. */
public enum JoinKind {
  /** The matching pairs. */
  INNER,
  /** The matching pairs, and each left row without a match. */
  LEFT,
  /** The matching pairs, and each right row without a match. */
  RIGHT,
  /** The matching pairs, and each row of either side without a match. */
  FULL,
  /** Like LEFT, but a second match for a left row is an error: a scalar subquery. */
  SINGLE,
  /** Each left row with a match. */
  SEMI,
  /** Each left row whose {@link #MARK} would be false. */
  ANTI,
  /**
   * Each left row, and a boolean column: whether it has a match. With {@link JoinKey.Comparison#IN}
   * keys, that is NULL where there is no match but a NULL in such a key might have been one.
   */
  MARK,
  /** Each left row with the matching right row that is nearest by the one inequality key. */
  ASOF,
  /** Like ASOF, and each left row without a match. */
  ASOF_LEFT;

  /** Whether the output has the right side's columns. */
  public boolean hasPairs() {
    return this != SEMI && this != ANTI && this != MARK;
  }

  /** Whether a left row without a match can reach the output. */
  boolean keepsUnmatchedLeft() {
    return this != INNER && this != RIGHT && this != SEMI && this != ASOF;
  }

  /** Whether a right row without a match reaches the output. */
  boolean keepsUnmatchedRight() {
    return this == RIGHT || this == FULL;
  }

  boolean isAsOf() {
    return this == ASOF || this == ASOF_LEFT;
  }
}
