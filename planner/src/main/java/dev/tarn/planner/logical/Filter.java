package dev.tarn.planner.logical;

import java.util.List;

/** Keeps the rows for which every condition is true. */
public final class Filter extends Rel {
  private final List<Rex> conditions;

  public Filter(Rel input, List<Rex> conditions) {
    super(List.of(input), input.outputs());
    this.conditions = conditions;
  }

  /** A filter, or just the input if there is no condition. */
  public static Rel of(Rel input, List<Rex> conditions) {
    return conditions.isEmpty() ? input : new Filter(input, conditions);
  }

  /**
   * Returns the conditions. A condition that can fail is evaluated only on the rows that pass the
   * conditions before it.
   */
  public List<Rex> conditions() {
    return conditions;
  }

  @Override
  public List<Rex> expressions() {
    return conditions;
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new Filter(inputs.getFirst(), rewriter.expressions(conditions));
  }
}
