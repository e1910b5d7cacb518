package dev.tarn.planner.estimate;

import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.Guards;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Estimates the fraction of rows that pass conditions. Conditions on different columns are assumed
 * to be independent.
 */
public final class Selectivity {
  private static final double UNKNOWN = 0.25;
  private static final double PATTERN = 0.08;
  private static final double COLUMN_INEQUALITY = 0.45;

  /**
   * The selectivity of a range on a value without known bounds. Such a condition, as in HAVING,
   * usually selects few rows.
   */
  private static final double UNKNOWN_RANGE = 0.05;

  /**
   * The most distinct values to assume for a column without a distinct count, such as text, when it
   * is compared with a constant.
   */
  private static final double UNCOUNTED_VALUES = 30;

  private final Estimate input;

  /** The columns that conditions have restricted, so that two bounds make one range. */
  private final Map<Rex, ColumnEstimate> restricted = new HashMap<>();

  Selectivity(Estimate input) {
    this.input = input;
  }

  public static double of(Rex condition, Estimate input) {
    return new Selectivity(input).ofAll(List.of(condition));
  }

  double ofAll(List<Rex> conditions) {
    double share = 1;
    for (Rex condition : conditions) {
      share *= Math.clamp(ofOne(Guards.withoutPrefilter(condition)), 0, 1);
    }
    return share;
  }

  /** Returns a column's estimate in the rows that passed the conditions. */
  ColumnEstimate after(Variable variable, double passed) {
    ColumnEstimate original = input.column(variable);
    ColumnEstimate sampled = original.sampled(input.rows(), passed);
    ColumnEstimate narrow = restricted.get(variable);
    return narrow == null
        ? sampled
        : new ColumnEstimate(
            Math.min(narrow.distinct(), sampled.distinct()),
            narrow.domain(),
            narrow.measured(),
            narrow.range(),
            0,
            sampled.origin());
  }

  private ColumnEstimate column(Rex expression) {
    ColumnEstimate narrow = restricted.get(expression);
    return narrow != null ? narrow : input.column(expression);
  }

  private double ofOne(Rex condition) {
    Comparison comparison = Comparison.of(condition);
    if (comparison != null) {
      return compare(comparison);
    }
    if (!(condition instanceof Call call)) {
      return condition instanceof Variable ? 0.5 : condition.equals(Literal.TRUE) ? 1 : 0;
    }
    return switch (call.form()) {
      case AND -> ofAll(call.operands());
      case OR -> either(call.operands());
      case IN -> among(call.operand(0), call.values().size());
      default ->
          switch (call.name()) {
            case "not" -> 1 - of(call.operand(0), input);
            case "is_null" -> Math.max(0.01, column(call.operand(0)).nulls());
            case "is_not_null" -> 1 - column(call.operand(0)).nulls();
            case "like", "ilike", "similar_to", "starts_with", "ends_with", "contains" -> PATTERN;
            default -> UNKNOWN;
          };
    };
  }

  /**
   * Estimates an OR. If every alternative restricts a column, the column keeps the values that any
   * of them allows.
   */
  private double either(List<Rex> alternatives) {
    double none = 1;
    List<Map<Rex, ColumnEstimate>> branches = new ArrayList<>();
    for (Rex alternative : alternatives) {
      Selectivity branch = new Selectivity(input);
      none *= 1 - branch.ofAll(List.of(alternative));
      branches.add(branch.restricted);
    }
    for (Map.Entry<Rex, ColumnEstimate> first : branches.getFirst().entrySet()) {
      Rex operand = first.getKey();
      ColumnEstimate column = input.column(operand);
      double values = 0;
      ValueRange range = first.getValue().range();
      for (Map<Rex, ColumnEstimate> branch : branches) {
        ColumnEstimate left = branch.getOrDefault(operand, column);
        values += left.distinct();
        range = range.union(left.range());
      }
      restricted.putIfAbsent(
          operand, column.restricted(Math.min(1, values / column.distinct()), range));
    }
    return 1 - none;
  }

  private double compare(Comparison comparison) {
    Comparison.Operator operator = comparison.operator();
    if (!operator.isEquality() && !operator.isRange()) {
      return Math.max(UNKNOWN, 1 - of(comparison.negated().call(), input));
    }
    if (comparison.right() instanceof Literal bound) {
      return operator.isEquality() ? among(comparison.left(), 1) : range(comparison, bound);
    }
    return operator.isEquality()
        ? 1 / Math.max(column(comparison.left()).distinct(), column(comparison.right()).distinct())
        : COLUMN_INEQUALITY;
  }

  private double among(Rex operand, int values) {
    ColumnEstimate column = column(operand);
    boolean trusted = column.measured() || column.range().isDiscrete();
    double distinct = trusted ? column.distinct() : Math.min(column.distinct(), UNCOUNTED_VALUES);
    double share = Math.min(1, values / distinct);
    restricted.put(
        operand, column.restricted(Math.min(1, values / column.distinct()), column.range()));
    return share * (1 - column.nulls());
  }

  private double range(Comparison comparison, Literal bound) {
    ColumnEstimate column = column(comparison.left());
    double position = ValueRange.position(bound.type(), bound.value());
    if (!(column.range().width() > 0) || Double.isNaN(position)) {
      // Most computed quantities are positive.
      return position == 0 && !comparison.operator().isLess() ? 0.9 : UNKNOWN_RANGE;
    }
    ValueRange cut = column.range().cut(comparison.operator(), position);
    double share = Math.max(cut.width() / column.range().width(), 1 / (column.distinct() + 1));
    restricted.put(comparison.left(), column.restricted(share, cut));
    return share * (1 - column.nulls());
  }
}
