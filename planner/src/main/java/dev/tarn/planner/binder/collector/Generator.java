package dev.tarn.planner.binder.collector;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Series;
import dev.tarn.planner.logical.Unnest;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A call of a set-returning function, which returns many values for one input row. */
public sealed interface Generator {
  /** The type of the values. */
  Type type();

  List<Rex> arguments();

  /**
   * Returns the expression for the call's result, given the variable that holds one generated
   * value.
   */
  default Rex result(Variable value) {
    return value;
  }

  /** The elements of a list, or the entries of a map. */
  record Elements(Rex list) implements Generator {
    @Override
    public Type type() {
      return list.type().children().getFirst();
    }

    @Override
    public List<Rex> arguments() {
      return List.of(list);
    }
  }

  /**
   * The values from a start to a stop by a step.
   *
   * @param scale for a series of decimals, which counts in units of their last digit
   */
  record Steps(List<Rex> arguments, boolean includesStop, int scale) implements Generator {
    @Override
    public Rex result(Variable value) {
      if (scale == 0) {
        return value;
      }
      BigDecimal unit = BigDecimal.valueOf(1, scale);
      return Rexes.call("*", value, new Literal(new DecimalType(scale, scale), unit));
    }

    @Override
    public Type type() {
      return arguments.getFirst().type();
    }
  }

  /**
   * Adds a column for each generator to a plan, and one that numbers the rows if {@code ordinal} is
   * not null. The generators advance together, row by row.
   */
  static Rel build(
      Rel input,
      List<Generator> generators,
      List<Variable> values,
      @Nullable Variable ordinal,
      UnaryOperator<Rex> rewrite) {
    if (generators.size() == 1 && generators.getFirst() instanceof Generator.Steps steps) {
      List<Rex> arguments = Lists.map(steps.arguments(), rewrite);
      Rel series = new Series(input, values.getFirst(), arguments, steps.includesStop());
      return ordinal == null ? series : Window.rowNumber(series, List.of(), List.of(), ordinal);
    }
    List<Rex> lists = Lists.map(generators, generator -> rewrite.apply(asList(generator)));
    return new Unnest(input, lists, values, ordinal);
  }

  private static Rex asList(Generator generator) {
    return switch (generator) {
      case Generator.Elements(var list) -> list;
      case Generator.Steps steps ->
          Rexes.call(steps.includesStop() ? "generate_series" : "range", steps.arguments());
    };
  }
}
