package dev.tarn.exec.join;

/** Compares a column of a join's left input with one of the same type of its right input. */
public record JoinKey(int left, Comparison comparison, int right) {
  /** How the left value must relate to the right one. */
  public enum Comparison {
    EQUAL,
    /** Equal, or both NULL. */
    NOT_DISTINCT,
    /** Equal, in a null-aware MARK or ANTI join: SQL's IN and NOT IN. */
    IN,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL;

    public boolean isEquality() {
      return this == EQUAL || this == NOT_DISTINCT || this == IN;
    }

    /** The comparison that says the same with its sides swapped. */
    public Comparison mirrored() {
      return switch (this) {
        case EQUAL, NOT_DISTINCT, IN -> this;
        case LESS -> GREATER;
        case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
        case GREATER -> LESS;
        case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
      };
    }
  }
}
