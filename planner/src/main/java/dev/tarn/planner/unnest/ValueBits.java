package dev.tarn.planner.unnest;

import dev.tarn.api.type.Type;
import dev.tarn.exec.function.InternalFunctions;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import java.util.List;

/**
 * Grouping and joining merge values that are equal but not the same, such as 0.0 and -0.0. Where a
 * subquery must tell those apart, the plan groups and joins their bits instead.
 */
final class ValueBits {
  private ValueBits() {}

  /** Returns an expression that is equal for two rows only if the column's values are identical. */
  static Rex of(Variable column) {
    Type type = column.type();
    return type.equalMeansSame()
        ? column
        : new Call(InternalFunctions.TO_BITS, InternalFunctions.bitsType(type), List.of(column));
  }

  /** Converts the result of {@link #of} back to the original value. */
  static Rex toValue(Variable bits, Type type) {
    return type.equalMeansSame()
        ? bits
        : new Call(InternalFunctions.FROM_BITS, type, List.of(bits));
  }
}
