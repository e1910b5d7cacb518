package dev.tarn.planner.rules;

import dev.tarn.api.table.ColumnStatistics;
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
import org.jspecify.annotations.Nullable;

/**
 * Whether expressions and sums can take in rows that the query would have dropped, and not fail.
 * Types decide that where they can. Arithmetic on doubles and on the widest decimals also passes if
 * the columns' bounds keep it in range. That on integers never does, since bounds may come from a
 * sample of the files, and ordinary values overflow an integer.
 */
final class Headroom {
  private static final double MOST_SUMMED_ROWS = 1e12;

  /** The magnitude of an expression that may fail. It passes no comparison. */
  private static final double UNSAFE = Double.NaN;

  private final Rel rows;

  Headroom(Rel rows) {
    this.rows = rows;
  }

  boolean canCompute(Rex expression) {
    return !Rexes.canFail(expression) || !Double.isNaN(magnitude(expression));
  }

  /** Integers are summed in a wider type, which holds billions of their greatest value. */
  boolean canSum(Rex expression, Type sumType) {
    Type type = expression.type();
    return (TypeRules.isInteger(type) && !type.equals(sumType))
        || magnitude(expression) * MOST_SUMMED_ROWS < limit(sumType);
  }

  /** A bound on the absolute value. */
  private double magnitude(Rex expression) {
    double limit = limit(expression.type());
    double bound =
        switch (expression) {
          case Literal literal -> literal.value() == null ? 0 : absolute(literal.value());
          case Variable column -> ofColumn(column);
          case Call call -> ofCall(call);
          case Subquery _ -> UNSAFE;
        };
    if (!Rexes.canFail(expression)) {
      return bound < limit ? bound : limit;
    }
    return bound < limit && !TypeRules.isInteger(expression.type()) ? bound : UNSAFE;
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

  private double ofColumn(Variable column) {
    for (Rel node : rows.nodes()) {
      if (node instanceof TableScan scan && scan.outputSet().contains(column)) {
        ColumnStatistics statistics = scan.table().statistics(scan.columns().indexOf(column));
        return Math.max(absolute(statistics.min()), absolute(statistics.max()));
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
