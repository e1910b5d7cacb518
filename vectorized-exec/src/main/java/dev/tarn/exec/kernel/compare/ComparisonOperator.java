package dev.tarn.exec.kernel.compare;

import org.jspecify.annotations.Nullable;

/**
 * A comparison operator, represented by which of the outcomes less, equal and greater satisfy it.
 */
public enum ComparisonOperator {
  LESS("<"),
  EQUAL("="),
  LESS_OR_EQUAL("<="),
  GREATER(">"),
  NOT_EQUAL("<>"),
  GREATER_OR_EQUAL(">=");

  private static final ComparisonOperator[] ALL = values();

  private final String symbol;
  private final int mask;

  ComparisonOperator(String symbol) {
    this.symbol = symbol;
    boolean less = symbol.contains("<");
    mask = (less ? 1 : 0) | (symbol.contains("=") ? 2 : 0) | (symbol.contains(">") ? 4 : 0);
  }

  public static @Nullable ComparisonOperator of(String symbol) {
    for (ComparisonOperator relation : ALL) {
      if (relation.symbol.equals(symbol)) {
        return relation;
      }
    }
    return null;
  }

  public String symbol() {
    return symbol;
  }

  /** Bit 0 is set if a lesser left side satisfies this, bit 1 an equal and bit 2 a greater one. */
  int mask() {
    return mask;
  }

  /** Whether this holds for a left side that is below (-1), at (0) or above (1) the right. */
  public boolean holds(int order) {
    return ((mask >> (order + 1)) & 1) != 0;
  }

  /** The relation that holds exactly where this does not. All types are totally ordered. */
  public ComparisonOperator negate() {
    return ALL[(mask ^ 7) - 1];
  }

  /** The relation with its sides swapped. */
  public ComparisonOperator mirror() {
    return ALL[(((mask & 1) << 2) | (mask & 2) | (mask >> 2)) - 1];
  }
}
