package dev.tarn.planner.optimizer;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.ConstantFolder;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Casts the constant in place of the column, so that statistics and dictionaries can answer a
 * comparison: {@code CAST(day AS TIMESTAMP) < TIMESTAMP '2020-01-01'} is {@code day < DATE
 * '2020-01-01'}.
 */
record CastUnwrapper(ConstantFolder folder) {
  private static final int MAX_LIST_VALUES = 100;
  private static final List<Type> INTEGERS =
      List.of(
          ScalarType.TINYINT,
          ScalarType.SMALLINT,
          ScalarType.INTEGER,
          ScalarType.BIGINT,
          ScalarType.HUGEINT);

  Rex compare(Comparison comparison) {
    Rex narrow = widened(comparison.left());
    if (narrow != null && comparison.right() instanceof Literal literal) {
      Literal bound = exactlyAs(narrow.type(), literal);
      if (bound != null) {
        return compare(new Comparison(comparison.operator(), narrow, bound));
      }
    }
    return comparison.call();
  }

  Rex in(Call in) {
    Rex operand = in.operand(0);
    if (in.values().size() == 1 && in.values().getFirst() != null) {
      Literal value = new Literal(operand.type(), in.values().getFirst());
      return compare(new Comparison(Comparison.Operator.EQUAL, operand, value));
    }
    Rex narrow = widened(operand);
    if (narrow == null || in.values().size() > MAX_LIST_VALUES) {
      return in;
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (Object value : in.values()) {
      Literal exact = exactlyAs(narrow.type(), new Literal(operand.type(), value));
      if (exact == null) {
        return in;
      }
      values.add(exact.value());
    }
    return Call.in(narrow, values);
  }

  /**
   * Returns the operand of a cast that preserves both distinctness and order, or null for any other
   * expression.
   */
  private static @Nullable Rex widened(Rex expression) {
    if (!(expression instanceof Call call) || call.form() != Form.CAST) {
      return null;
    }
    Type from = call.operand(0).type();
    Type to = call.type();
    boolean exactNumbers = scale(from) >= 0 && scale(to) >= scale(from) && !Rexes.canFail(call);
    return exactNumbers || (from == ScalarType.DATE && to == ScalarType.TIMESTAMP)
        ? call.operand(0)
        : null;
  }

  /** The digits after the point of an exact number type, and -1 for other types. */
  private static int scale(Type type) {
    return type instanceof DecimalType decimal ? decimal.scale() : INTEGERS.contains(type) ? 0 : -1;
  }

  private @Nullable Literal exactlyAs(Type type, Literal literal) {
    return folder.fold(Rexes.cast(literal, type)) instanceof Literal converted
            && folder.fold(Rexes.cast(converted, literal.type())).equals(literal)
        ? converted
        : null;
  }
}
