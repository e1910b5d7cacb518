package dev.tarn.planner.logical;

import java.util.List;

/** ORDER BY. Projections, filters and limits above it keep the order. */
public final class Sort extends Rel {
  private final List<OrderKey> keys;

  public Sort(Rel input, List<OrderKey> keys) {
    super(List.of(input), input.outputs());
    this.keys = keys;
  }

  public List<OrderKey> keys() {
    return keys;
  }

  @Override
  public List<Variable> expressions() {
    return OrderKey.variables(keys);
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new Sort(inputs.getFirst(), rewriter.order(keys));
  }
}
