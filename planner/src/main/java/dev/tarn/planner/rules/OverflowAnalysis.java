package dev.tarn.planner.rules;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.function.TypeRules;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Call.Form;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Subquery;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an expression or a sum is safe from overflow, even on rows that the query would
 * have dropped. The types often prove that. Arithmetic on doubles and on the widest decimals is
 * also safe if the tables' guaranteed bounds keep it in range. Estimates are never used.
 */
final class OverflowAnalysis {
  private static final double MOST_SUMMED_ROWS = 1e12;

  /**
   * The magnitude of an expression that may fail. It is NaN, so every comparison with it is false.
   */
  private static final double UNSAFE = Double.NaN;

  /** Leaves room for the rounding of bounds, and for HUGEINT, which goes beyond 38 digits. */
  private static final double MARGIN = 2;

  private final ToDoubleFunction<Variable> columns;

  private OverflowAnalysis(ToDoubleFunction<Variable> columns) {
    this.columns = columns;
  }

  static boolean canCompute(Rex expression, Rel rows) {
    return holds(analysis -> analysis.canCompute(expression), rows);
  }

  static boolean canSum(Rex expression, Type sumType, Rel rows) {
    return holds(
        analysis -> fits(analysis.magnitude(expression) * MOST_SUMMED_ROWS, sumType), rows);
  }

  /** Tries the types alone first, since a table may have to read metadata for its bounds. */
  private static boolean holds(Predicate<OverflowAnalysis> test, Rel rows) {
    return test.test(new OverflowAnalysis(_ -> UNSAFE))
        || test.test(new OverflowAnalysis(column -> ofColumn(column, rows)));
  }

  private boolean canCompute(Rex expression) {
    return !Rexes.canFail(expression) || !Double.isNaN(magnitude(expression));
  }

  private static boolean fits(double bound, Type type) {
    return bound < limit(type) / MARGIN;
  }

  /** A bound on the absolute value. */
  private double magnitude(Rex expression) {
    double limit = limit(expression.type());
    double bound =
        switch (expression) {
          case Literal literal -> literal.value() == null ? 0 : absolute(literal.value());
          case Variable column -> columns.applyAsDouble(column);
          case Call call -> ofCall(call);
          case Subquery _ -> UNSAFE;
        };
    if (!Rexes.canFail(expression)) {
      return bound < limit ? bound : limit;
    }
    return fits(bound, expression.type()) && !TypeRules.isInteger(expression.type())
        ? bound
        : UNSAFE;
  }

  private double ofCall(Call call) {
    if (call.form() == Form.CASE || call.form() == Form.COALESCE) {
      List<Rex> results = call.form() == Form.CASE ? call.caseResults() : call.operands();
      return Lists.all(call.operands(), this::canCompute)
          ? results.stream().mapToDouble(this::magnitude).reduce(0, Math::max)
          : UNSAFE;
    }
    if (!TypeRules.isNumeric(call.type())) {
      return UNSAFE;
    }
    if (call.form() == Form.CAST && TypeRules.isImplicit(call.operand(0).type(), call.type())) {
      return magnitude(call.operand(0));
    }
    if (call.operands().size() != 2) {
      return UNSAFE;
    }
    Rex left = call.operand(0);
    Rex right = call.operand(1);
    return switch (call.name()) {
      case "+", "-" -> magnitude(left) + magnitude(right);
      case "*" -> magnitude(left) * magnitude(right);
      case "/" ->
          right instanceof Literal divisor ? magnitude(left) / absolute(divisor.value()) : UNSAFE;
      default -> UNSAFE;
    };
  }

  private static double ofColumn(Variable column, Rel rows) {
    for (Rel node : rows.nodes()) {
      if (node instanceof TableScan scan && scan.outputSet().contains(column)) {
        return scan.table().magnitude(scan.columns().indexOf(column));
      }
    }
    return UNSAFE;
  }

  private static double absolute(@Nullable Object value) {
    return value instanceof Number number ? Math.abs(number.doubleValue()) : UNSAFE;
  }

  private static double limit(Type type) {
    if (TypeRules.isExact(type)) {
      DecimalType digits = TypeRules.asDecimal(type);
      return Math.pow(10, digits.precision() - digits.scale());
    }
    return type == ScalarType.REAL ? Float.MAX_VALUE : Double.MAX_VALUE;
  }
}
