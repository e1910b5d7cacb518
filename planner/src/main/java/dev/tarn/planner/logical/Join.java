package dev.tarn.planner.logical;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the rows of two inputs for which all conditions are true. If the right input reads the left
 * one's variables, as in LATERAL, the join is dependent: it runs anew for each left row.
 */
public final class Join extends Rel {
  /** Which rows a join returns. */
  public enum Kind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** The left rows that have a partner. */
    SEMI,
    /**
     * The left rows that have no match. In a null-aware join, a comparison that is NULL counts as a
     * match.
     */
    ANTI,
    /**
     * Each left row, with a BOOLEAN mark: the three-valued OR of the comparison over the right rows
     * that pass the conditions.
     */
    MARK,
    /** As LEFT, but a second partner is an error. */
    SINGLE,
    /** Each left row with the nearest partner for which the comparison is true. */
    ASOF,
    /** As ASOF, and also the left rows without a partner. */
    ASOF_LEFT;

    public boolean returnsRight() {
      return this != SEMI && this != ANTI && this != MARK;
    }

    /** Whether the right columns are NULL for a left row without a partner. */
    public boolean padsRight() {
      return this == LEFT || this == FULL || this == SINGLE || this == ASOF_LEFT;
    }

    /** Whether the left columns are NULL for a right row without a partner. */
    public boolean padsLeft() {
      return this == RIGHT || this == FULL;
    }

    public boolean isAsof() {
      return this == ASOF || this == ASOF_LEFT;
    }
  }

  private final Kind kind;
  private final List<Rex> conditions;
  private final List<Rex> comparison;
  private final @Nullable Variable mark;
  private final boolean buildsLeft;

  public Join(Kind kind, Rel left, Rel right, List<Rex> conditions) {
    this(kind, left, right, conditions, List.of(), null);
  }

  /**
   * A join of any kind.
   *
   * @param comparison the conjuncts of a null-aware ANTI or MARK join, or the one inequality
   *     between the sides of an ASOF join. Null-aware ones are equalities of a left and a right
   *     value, in that order.
   * @param mark the BOOLEAN that a MARK join adds
   */
  public Join(
      Kind kind,
      Rel left,
      Rel right,
      List<Rex> conditions,
      List<Rex> comparison,
      @Nullable Variable mark) {
    this(kind, left, right, conditions, comparison, mark, false);
  }

  private Join(
      Kind kind,
      Rel left,
      Rel right,
      List<Rex> conditions,
      List<Rex> comparison,
      @Nullable Variable mark,
      boolean buildsLeft) {
    super(
        List.of(left, right),
        kind.returnsRight()
            ? Lists.concat(left.outputs(), right.outputs())
            : Lists.append(left.outputs(), mark));
    this.kind = kind;
    this.conditions = conditions;
    this.comparison = comparison;
    this.mark = mark;
    this.buildsLeft = buildsLeft;
  }

  public Kind kind() {
    return kind;
  }

  public Rel left() {
    return input(0);
  }

  public Rel right() {
    return input(1);
  }

  public List<Rex> conditions() {
    return conditions;
  }

  public List<Rex> comparison() {
    return comparison;
  }

  public @Nullable Variable mark() {
    return mark;
  }

  /** Whether the left input is the one held in memory, while the right one streams past it. */
  public boolean buildsLeft() {
    return buildsLeft;
  }

  public Join withBuildSide(boolean left) {
    return new Join(kind, left(), right(), conditions, comparison, mark, left);
  }

  public Join withComparison(List<Rex> newComparison) {
    return new Join(kind, left(), right(), conditions, newComparison, mark, buildsLeft);
  }

  /** The left join that keeps all rows of this join's right input. */
  public Join swappedAsLeft() {
    return new Join(Kind.LEFT, input(1), input(0), conditions);
  }

  public boolean isDependent() {
    return Lists.any(right().outerReferences(), left().outputSet()::contains);
  }

  public Join with(Rel newLeft, Rel newRight, List<Rex> newConditions) {
    return new Join(kind, newLeft, newRight, newConditions, comparison, mark, buildsLeft);
  }

  @Override
  public List<Rex> expressions() {
    return comparison.isEmpty() ? conditions : Lists.concat(conditions, comparison);
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new Join(
        kind,
        inputs.get(0),
        inputs.get(1),
        rewriter.expressions(conditions),
        rewriter.expressions(comparison),
        rewriter.optional(mark),
        buildsLeft);
  }
}
