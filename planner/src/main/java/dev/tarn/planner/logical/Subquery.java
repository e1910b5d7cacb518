package dev.tarn.planner.logical;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A query used as a value. Its plan may read the variables of the queries around it. */
public final class Subquery extends Rex {
  /** How the rows become one value. */
  public enum Kind {
    /** The value for the only row, NULL without a row, and an error with several. */
    SCALAR,
    EXISTS,
    /** The three-valued OR of the value over all rows. IN is ANY, and ALL is NOT ANY NOT. */
    ANY
  }

  private final Kind kind;
  private final Rel plan;
  private final Rex value;

  private Subquery(Kind kind, Rel plan, Rex value) {
    super(value.type());
    this.kind = kind;
    this.plan = plan;
    this.value = value;
  }

  public static Subquery scalar(Rel plan, Variable column) {
    return new Subquery(Kind.SCALAR, plan, column);
  }

  public static Subquery exists(Rel plan) {
    return new Subquery(Kind.EXISTS, plan, Literal.TRUE);
  }

  /**
   * A quantified comparison.
   *
   * @param test a condition on outer values and the plan's outputs, such as {@code a = x AND b = y}
   *     for {@code (a, b) IN (SELECT x, y ...)}
   */
  public static Subquery any(Rel plan, Rex test) {
    return new Subquery(Kind.ANY, plan, test);
  }

  public Kind kind() {
    return kind;
  }

  public Rel plan() {
    return plan;
  }

  /** What is computed for each of the plan's rows. */
  public Rex value() {
    return value;
  }

  @Override
  public List<Rex> operands() {
    return List.of(value);
  }

  @Override
  public Rex mapOperands(UnaryOperator<Rex> rewrite) {
    Rex rewritten = rewrite.apply(value);
    return rewritten == value ? this : new Subquery(kind, plan, rewritten);
  }

  /** Inside the subquery, only a replacement that is a variable is allowed. */
  @Override
  public Rex substitute(Function<Variable, ? extends Rex> replacement) {
    return new Subquery(
        kind,
        plan.renameAll(variable -> (Variable) replacement.apply(variable)),
        value.substitute(replacement));
  }

  @Override
  public void collectVariables(Set<Variable> found) {
    Set<Variable> read = value.variables();
    read.removeAll(plan.outputSet());
    found.addAll(read);
    found.addAll(plan.outerReferences());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return kind + " subquery";
  }
}
