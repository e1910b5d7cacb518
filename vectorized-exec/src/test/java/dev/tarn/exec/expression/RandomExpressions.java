package dev.tarn.exec.expression;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.expression.Expression.And;
import dev.tarn.exec.expression.Expression.Case;
import dev.tarn.exec.expression.Expression.Cast;
import dev.tarn.exec.expression.Expression.Coalesce;
import dev.tarn.exec.expression.Expression.ColumnRef;
import dev.tarn.exec.expression.Expression.In;
import dev.tarn.exec.expression.Expression.Literal;
import dev.tarn.exec.expression.Expression.Or;
import dev.tarn.exec.kernel.compare.ComparisonOperator;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes expressions over one column of each of {@link #TYPES}, and values with many edge cases. */
final class RandomExpressions {
  static final Type WIDE = new DecimalType(38, 0);
  static final List<Type> TYPES =
      List.of(
          ScalarType.BOOLEAN,
          ScalarType.INTEGER,
          ScalarType.BIGINT,
          WIDE,
          ScalarType.DOUBLE,
          ScalarType.VARCHAR);

  private static final Map<Type, List<?>> VALUES =
      Map.of(
          ScalarType.BOOLEAN,
          List.of(true, false),
          ScalarType.INTEGER,
          List.of(0L, 1L, -1L, 2L, 7L, 63L, 64L, 2147483647L, -2147483648L),
          ScalarType.BIGINT,
          List.of(0L, 1L, -1L, 3L, 7L, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE),
          WIDE,
          Stream.of(
                  "0",
                  "1",
                  "-1",
                  "7",
                  "9223372036854775807",
                  "-9223372036854775809",
                  "18446744073709551616",
                  "9".repeat(38))
              .map(BigDecimal::new)
              .toList(),
          ScalarType.DOUBLE,
          List.of(
              0.0,
              -0.0,
              1.0,
              -2.5,
              1e308,
              Double.NaN,
              Double.POSITIVE_INFINITY,
              Double.NEGATIVE_INFINITY),
          ScalarType.VARCHAR,
          List.of(
              "", "a", "ab", "é", "abcdefghijkl", "abcdefghijklm", "abcdefghijklmnop€", "b😀a"));

  private final Random random;

  RandomExpressions(long seed) {
    random = new Random(seed);
  }

  <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  /** A value or NULL. A tame one is among the type's first four. */
  Object value(Type type, boolean tame) {
    List<?> values = VALUES.get(type);
    return random.nextInt(6) == 0
        ? null
        : pick(values.subList(0, Math.min(tame ? 4 : 99, values.size())));
  }

  Expression expression(Type type, int depth) {
    if (depth <= 0) {
      return random.nextInt(3) == 0
          ? new Literal(type, value(type, false))
          : new ColumnRef(TYPES.indexOf(type), type);
    }
    Supplier<Expression> same = () -> expression(type, depth - 1 - random.nextInt(2));
    return switch (random.nextInt(6)) {
      case 0 ->
          new Case(
              List.of(
                  condition(depth - 1), same.get(), condition(depth - 2), same.get(), same.get()),
              type);
      case 1 -> new Coalesce(List.of(same.get(), same.get(), same.get()), type);
      default -> {
        if (type == ScalarType.BOOLEAN) {
          yield condition(depth);
        } else if (type == ScalarType.VARCHAR) {
          yield Expressions.call("||", same.get(), same.get());
        } else if (random.nextInt(4) == 0 && type != ScalarType.DOUBLE) {
          yield new Cast(
              expression(pick(TYPES.subList(1, 4)), depth - 1), type, random.nextBoolean());
        }
        String operator =
            pick(
                type.equals(WIDE) ? List.of("+", "-", "*", "%") : List.of("+", "-", "*", "/", "%"));
        yield Expressions.call(operator, same.get(), same.get());
      }
    };
  }

  Expression condition(int depth) {
    Type type = pick(TYPES);
    Expression operand = expression(type, depth - 1 - random.nextInt(3));
    return switch (random.nextInt(depth <= 0 ? 5 : 9)) {
      case 0 -> compare(operand, expression(type, depth - 2));
      case 1 ->
          new And(
              List.of(
                  compare(operand, new Literal(type, value(type, false))),
                  compare(new Literal(type, value(type, false)), operand)));
      case 2 ->
          new In(operand, Arrays.asList(value(type, false), value(type, true), value(type, true)));
      case 3 -> Expressions.call(pick(List.of("is_null", "is_not_null")), operand);
      case 4 ->
          Expressions.call(
              pick(List.of("is_distinct_from", "is_not_distinct_from")),
              operand,
              expression(type, 0));
      case 5 -> new And(List.of(condition(depth - 1), condition(depth - 1), condition(depth - 2)));
      case 6 -> new Or(List.of(condition(depth - 1), condition(depth - 1), condition(depth - 2)));
      default -> Expressions.call("not", condition(depth - 1));
    };
  }

  private Expression compare(Expression left, Expression right) {
    return Expressions.call(pick(List.of(ComparisonOperator.values())).symbol(), left, right);
  }
}
