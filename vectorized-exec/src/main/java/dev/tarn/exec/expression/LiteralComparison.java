package dev.tarn.exec.expression;

import dev.tarn.api.column.Values;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.expression.Expression.Call;
import dev.tarn.exec.expression.Expression.Literal;
import dev.tarn.exec.kernel.Selections;
import dev.tarn.exec.kernel.compare.ComparisonOperator;
import dev.tarn.exec.kernel.compare.RangeSelector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A comparison of an operand, on the left, with a literal other than NULL. */
record LiteralComparison(Expression operand, ComparisonOperator relation, Object value) {
  /** The comparison that is true exactly where a condition is {@code wanted}, if it is one. */
  static @Nullable LiteralComparison of(Expression condition, boolean wanted) {
    ComparisonOperator written =
        condition instanceof Call call ? ComparisonOperator.of(call.name()) : null;
    if (written == null) {
      return null;
    }
    ComparisonOperator relation = wanted ? written : written.negate();
    Expression left = condition.arguments().getFirst();
    Expression right = condition.arguments().getLast();
    if (right instanceof Literal literal && literal.value() != null) {
      return new LiteralComparison(left, relation, literal.value());
    }
    if (left instanceof Literal literal && literal.value() != null) {
      return new LiteralComparison(right, relation.mirror(), literal.value());
    }
    return null;
  }

  Call toCall() {
    return new Call(
        relation.symbol(),
        List.of(operand, new Literal(operand.type(), value)),
        ScalarType.BOOLEAN);
  }

  /** Whether this limits a 64-bit number to one range. */
  boolean isBoundOnWord() {
    Layout layout = operand.type().layout();
    return relation != ComparisonOperator.NOT_EQUAL
        && (layout == Layout.LONG || layout == Layout.DOUBLE)
        && Expressions.isDeterministic(operand);
  }

  /** The value as {@link RangeSelector} takes it. */
  long word() {
    return value instanceof Double number
        ? Selections.orderKey(number)
        : Values.toLong(operand.type(), value);
  }
}
