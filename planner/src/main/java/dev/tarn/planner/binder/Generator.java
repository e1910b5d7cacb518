package dev.tarn.planner.binder;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.math.BigDecimal;
import java.util.List;

/** A call that gives many values for one row. */
sealed interface Generator {
  /** The type of the values. */
  Type type();

  List<Rex> arguments();

  /** What the call gives for one of those values. */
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
}
