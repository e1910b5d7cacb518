package dev.tarn.remote.sql;

import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes expressions over the columns of one SELECT. */
record ExpressionWriter(Dialect dialect, Select select) {
  /**
   * Limits the SQL's length. Guards repeat their operands, so nested guards could otherwise grow
   * without bound.
   */
  static final int MAX_LENGTH = 1 << 20;

  /** Servers limit the depth of expressions, and the length of lists. */
  private static final int MAX_OPERANDS = 1000;

  /** An expression whose value the engine compares, or computes on. */
  String value(Rex expression) {
    if (!(expression instanceof Literal) && !dialect.computes(expression.type())) {
      throw new NotSendableException("computing on the type " + expression.type());
    }
    String sql =
        switch (expression) {
          case Variable variable -> variable(variable);
          case Literal literal -> dialect.literal(literal.type(), literal.value());
          case Call call -> call(call);
          default -> throw new NotSendableException("a subquery");
        };
    return bounded(sql);
  }

  static String bounded(String sql) {
    if (sql.length() > MAX_LENGTH) {
      throw new NotSendableException("more than " + MAX_LENGTH + " characters of SQL");
    }
    return sql;
  }

  String ordered(Rex expression) {
    return dialect.ordered(value(expression), expression.type());
  }

  String order(List<OrderKey> keys) {
    return String.join(
        ", ",
        Lists.map(
            keys,
            key ->
                ordered(key.variable())
                    + (key.descending() ? " DESC" : "")
                    + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST")));
  }

  /**
   * Writes a condition. If it can raise an error, it is evaluated only for rows that pass the
   * earlier conditions.
   */
  String guarded(Rex condition, List<String> earlier) {
    String sql = condition(condition);
    return earlier.isEmpty() || !Rexes.canFail(condition)
        ? sql
        : unless(Lists.map(earlier, guard -> "(" + guard + " IS NOT TRUE)"), "FALSE", sql);
  }

  /** An expression where SQL takes a condition, which not every engine has as a type. */
  String condition(Rex expression) {
    return expression instanceof Call call ? bounded(call(call)) : value(expression);
  }

  private String variable(Variable variable) {
    if (!select.columns.containsKey(variable)) {
      throw new NotSendableException("a reference to an enclosing query");
    }
    return select.column(variable);
  }

  private String call(Call call) {
    if (call.operands().size() > MAX_OPERANDS) {
      throw new NotSendableException("more than " + MAX_OPERANDS + " operands");
    }
    if (!call.contains(Variable.class::isInstance) && Rexes.canFail(call)) {
      // The remote planner would raise the error while planning, but Tarn raises it only if a row
      // reaches the expression.
      throw new NotSendableException("a constant expression that can fail");
    }
    return switch (call.form()) {
      case AND -> connective(call, "AND");
      case OR -> connective(call, "OR");
      case IN -> in(call);
      case CASE -> choice(call.operands());
      case COALESCE -> coalesce(call);
      case CAST -> cast(call);
      case FUNCTION -> guardedFunction(call);
      default -> throw new NotSendableException(call.form().name());
    };
  }

  /**
   * Writes AND or OR. If an operand can raise an error, it uses CASE, the only construct whose
   * order of evaluation engines keep.
   */
  private String connective(Call call, String word) {
    List<String> operands = Lists.map(call.operands(), this::condition);
    String sql = CommonFunctionsDialect.infix(word, operands);
    int last = operands.size() - 1;
    while (last > 0 && !Rexes.canFail(call.operand(last))) {
      last--;
    }
    if (last == 0) {
      return sql;
    }
    List<String> guards = operands.subList(0, last);
    return word.equals("OR")
        ? unless(guards, "TRUE", sql)
        : unless(Lists.map(guards, guard -> "(NOT " + guard + ")"), "FALSE", sql);
  }

  private String unless(List<String> tests, String early, String otherwise) {
    dialect.require(Dialect.Feature.EXPRESSIONS, "a condition that can fail");
    return bounded(
        "CASE "
            + String.join(" ", Lists.map(tests, test -> "WHEN " + test + " THEN " + early))
            + " ELSE "
            + otherwise
            + " END");
  }

  private String in(Call call) {
    if (call.values().isEmpty()
        || (call.values().size() > MAX_OPERANDS && !dialect.has(Dialect.Feature.EXPRESSIONS))) {
      throw new NotSendableException("an IN list of this length");
    }
    StringJoiner list = new StringJoiner(", ", "(" + value(call.operand(0)) + " IN (", "))");
    call.values().forEach(each -> list.add(dialect.literal(call.operand(0).type(), each)));
    return list.toString();
  }

  private String choice(List<Rex> operands) {
    dialect.require(Dialect.Feature.EXPRESSIONS, "CASE");
    if (operands.size() == 1) {
      return value(operands.getFirst());
    }
    StringBuilder sql = new StringBuilder("CASE");
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      sql.append(" WHEN ")
          .append(condition(operands.get(i)))
          .append(" THEN ")
          .append(value(operands.get(i + 1)));
    }
    return sql + " ELSE " + value(operands.getLast()) + " END";
  }

  private String coalesce(Call call) {
    dialect.require(Dialect.Feature.EXPRESSIONS, "COALESCE");
    return CommonFunctionsDialect.call("coalesce", Lists.map(call.operands(), this::value));
  }

  private String cast(Call call) {
    Type from = call.operand(0).type();
    String sql = dialect.cast(from, call.type(), value(call.operand(0)));
    if (sql == null) {
      throw new NotSendableException("the cast from " + from + " to " + call.type());
    }
    return sql;
  }

  private String guardedFunction(Call call) {
    OverflowGuard guard = new OverflowGuard(dialect, call.type());
    return guard.covers(call) ? guard.around(watched(call, guard)) : function(call);
  }

  /** Writes arithmetic unguarded, and registers each intermediate result with the guard. */
  private String watched(Rex expression, OverflowGuard guard) {
    if (!(expression instanceof Call call) || !guard.covers(call)) {
      return value(expression);
    }
    List<String> operands = Lists.map(call.operands(), operand -> watched(operand, guard));
    String sql = supported(call, dialect.function(call, operands));
    guard.watch(sql, operands);
    return sql;
  }

  private String function(Call call) {
    Comparison comparison = Comparison.of(call);
    String sql =
        comparison != null
            ? comparison(call.name(), comparison)
            : switch (call.name()) {
              case "not" -> "(NOT " + condition(call.operand(0)) + ")";
              case "is_null" -> "(" + anyValue(call.operand(0)) + " IS NULL)";
              case "is_not_null" -> "(" + anyValue(call.operand(0)) + " IS NOT NULL)";
              default -> dialect.function(call, Lists.map(call.operands(), this::value));
            };
    return supported(call, sql);
  }

  private static String supported(Call call, @Nullable String sql) {
    if (sql == null) {
      throw new NotSendableException(
          "the function "
              + call.name()
              + Lists.map(call.operands(), Rex::type)
                  .toString()
                  .replaceFirst("^\\[(.*)]$", "($1)"));
    }
    return sql;
  }

  /** A column of any type can be passed along, counted and tested for NULL. */
  String anyValue(Rex expression) {
    return expression instanceof Variable variable ? variable(variable) : value(expression);
  }

  private @Nullable String comparison(String symbol, Comparison comparison) {
    if (comparison.operator().isRange()) {
      return CommonFunctionsDialect.infix(
          symbol, List.of(ordered(comparison.left()), ordered(comparison.right())));
    }
    String left = value(comparison.left());
    String right = value(comparison.right());
    return switch (comparison.operator()) {
      case NOT_DISTINCT -> dialect.notDistinct(left, right, comparison.left().type());
      case DISTINCT -> {
        String same = dialect.notDistinct(left, right, comparison.left().type());
        yield same == null ? null : "(NOT " + same + ")";
      }
      default -> CommonFunctionsDialect.infix(symbol, List.of(left, right));
    };
  }
}
