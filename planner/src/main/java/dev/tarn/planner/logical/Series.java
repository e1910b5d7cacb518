package dev.tarn.planner.logical;

import java.util.List;

/**
 * The values from a start to a stop, by a step, for each input row: {@code generate_series} and
 * {@code range} in FROM. The input is {@link Rows#single()} when it is bound.
 */
public final class Series extends Rel {
  private final Variable value;
  private final List<Rex> arguments;
  private final boolean includesStop;

  /**
   * A series.
   *
   * @param value BIGINT, or a timestamp type
   * @param arguments the start and the stop, of the value's type, and a BIGINT or INTERVAL step
   */
  public Series(Rel input, Variable value, List<Rex> arguments, boolean includesStop) {
    super(List.of(input), Lists.append(input.outputs(), value));
    this.value = value;
    this.arguments = arguments;
    this.includesStop = includesStop;
  }

  public Variable value() {
    return value;
  }

  public boolean includesStop() {
    return includesStop;
  }

  @Override
  public List<Rex> expressions() {
    return arguments;
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new Series(
        inputs.getFirst(), rewriter.variable(value), rewriter.expressions(arguments), includesStop);
  }
}
