package dev.tarn.planner.logical;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Repeats each input row for the elements of its lists, which run side by side: shorter ones are
 * padded with NULL. For UNNEST in FROM, the input is {@link Rows#single()}.
 */
public final class Unnest extends Rel {
  private final List<Rex> lists;
  private final List<Variable> elements;
  private final @Nullable Variable ordinal;

  /**
   * An unnest.
   *
   * @param elements a new variable for each list
   * @param ordinal the BIGINT that counts from 1 in each input row, if it is wanted
   */
  public Unnest(Rel input, List<Rex> lists, List<Variable> elements, @Nullable Variable ordinal) {
    super(List.of(input), Lists.concat(input.outputs(), Lists.append(elements, ordinal)));
    this.lists = lists;
    this.elements = elements;
    this.ordinal = ordinal;
  }

  public List<Variable> elements() {
    return elements;
  }

  public @Nullable Variable ordinal() {
    return ordinal;
  }

  @Override
  public List<Rex> expressions() {
    return lists;
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new Unnest(
        inputs.getFirst(),
        rewriter.expressions(lists),
        rewriter.variables(elements),
        rewriter.optional(ordinal));
  }
}
