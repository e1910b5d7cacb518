package dev.tarn.remote.sql;

import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Makes the overflow of a floating-point number an error, as it is in Tarn, on an engine that would
 * give infinity. A tree of arithmetic gets one guard as a whole, since a guard repeats its
 * operands.
 */
final class OverflowGuard {
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/");

  private final Dialect dialect;
  private final Type type;
  private final List<String> overflows = new ArrayList<>();

  /** A guard for one value of this type. */
  OverflowGuard(Dialect dialect, Type type) {
    this.dialect = dialect;
    this.type = type;
  }

  /** Whether an expression is an operation that needs a guard. */
  boolean covers(Rex expression) {
    return expression instanceof Call call
        && call.form() == Form.FUNCTION
        && ARITHMETIC.contains(call.name())
        && call.operands().size() == 2
        && call.type().equals(type)
        && isNeeded()
        && call.contains(Variable.class::isInstance)
        && !Lists.all(call.operands(), OverflowGuard::wasExact);
  }

  boolean isNeeded() {
    return type.layout() == Layout.DOUBLE && dialect.outOfRange(type) != null;
  }

  /**
   * Whether an operand was converted from an exact number. One operation on two numbers of 38
   * digits cannot overflow a DOUBLE.
   */
  private static boolean wasExact(Rex operand) {
    return operand instanceof Call call
        && call.form() == Form.CAST
        && call.type() == ScalarType.DOUBLE
        && Dialect.isExact(call.operand(0).type());
  }

  /**
   * Registers a result that must be finite whenever the numbers it was computed from are finite.
   */
  void watch(String result, List<String> sources) {
    overflows.add(
        ExpressionWriter.bounded(
            CommonFunctionsDialect.infix(
                "AND",
                Lists.append(
                    Lists.map(sources, this::isFinite), "(NOT " + isFinite(result) + ")"))));
  }

  /** NaN is above infinity. */
  private String isFinite(String number) {
    return "(abs(" + number + ") < " + dialect.literal(type, Double.POSITIVE_INFINITY) + ")";
  }

  /** Wraps a value in SQL that raises an error if any watched result has overflowed. */
  String around(String value) {
    return "CASE WHEN "
        + String.join(" OR ", overflows)
        + " THEN "
        + dialect.outOfRange(type)
        + " ELSE "
        + value
        + " END";
  }
}
