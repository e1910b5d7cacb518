package dev.tarn.remote.sql;

import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * Writes joins. One that pairs rows becomes a JOIN, and one that tests for a match or looks up a
 * value becomes a subquery.
 */
record JoinWriter(Dialect dialect, SelectNester nesting) {
  Select write(Join join, Select leftInput, Select rightInput, Set<Variable> needed) {
    Set<Variable> read = Rexes.variables(join.expressions());
    Select left = nesting.unordered(leftInput, needed, join.kind().padsLeft() ? needed : read);
    Select right = nesting.unordered(rightInput, needed, needed);
    return switch (join.kind()) {
      case INNER, LEFT, FULL -> pairs(join, left, right, needed);
      case SEMI, ANTI, MARK, SINGLE -> subquery(join, left, right, needed);
      default -> throw new NotSendableException("a join of the kind " + join.kind());
    };
  }

  private Select pairs(Join join, Select leftInput, Select rightInput, Set<Variable> needed) {
    boolean full = join.kind() == Join.Kind.FULL;
    if (full
        && !(dialect.has(Dialect.Feature.FULL_JOINS)
            && Lists.any(
                Comparison.keys(join), key -> key.operator() == Comparison.Operator.EQUAL))) {
      throw new NotSendableException("this FULL join");
    }
    Select result =
        full && !leftInput.where.isEmpty() ? nesting.wrap(leftInput, needed) : leftInput;
    Select right =
        rightInput.joined || (join.kind().padsRight() && !rightInput.where.isEmpty())
            ? nesting.wrap(rightInput, needed)
            : rightInput;
    result.columns.putAll(right.columns);
    result.computed.addAll(right.computed);
    result.where.addAll(right.where);
    result.guards.clear();
    result.reads(right);
    List<String> on = conditions(join, new ExpressionWriter(dialect, result));
    result.from +=
        on.isEmpty() && join.kind() == Join.Kind.INNER
            ? " CROSS JOIN " + right.from
            : " "
                + join.kind()
                + " JOIN "
                + right.from
                + " ON "
                + (on.isEmpty() ? "1 = 1" : String.join(" AND ", on));
    result.joined = true;
    return result;
  }

  /**
   * Writes a join's conditions. A key that Tarn also computes before the join is not guarded, so
   * that the engine can hash it.
   */
  private static List<String> conditions(Join join, ExpressionWriter writer) {
    List<String> written = new ArrayList<>();
    List<String> earlier = new ArrayList<>();
    boolean oneSidedBefore = false;
    for (Rex condition : join.conditions()) {
      Comparison key = Comparison.across(condition, join);
      boolean hashed = key != null && key.operator().isEquality() && !oneSidedBefore;
      written.add(writer.guarded(condition, hashed ? List.of() : earlier));
      earlier.add(writer.condition(condition));
      oneSidedBefore |=
          !condition.readsAny(join.left().outputSet())
              || !condition.readsAny(join.right().outputSet());
    }
    return written;
  }

  private Select subquery(Join join, Select result, Select partners, Set<Variable> needed) {
    partners.columns.putAll(result.columns);
    ExpressionWriter writer = new ExpressionWriter(dialect, partners);
    partners.where.addAll(conditions(join, writer));
    result.reads(partners);
    switch (join.kind()) {
      case SEMI -> result.where.add(exists(partners, List.of()));
      case ANTI -> result.where.add("(NOT " + possible(join, partners, writer) + ")");
      case MARK -> {
        dialect.require(Dialect.Feature.EXPRESSIONS, "a subquery as a value");
        String mark =
            join.comparison().isEmpty() || dialect.has(Dialect.Feature.NULL_AWARE_IN)
                ? possible(join, partners, writer)
                : "CASE WHEN %s THEN TRUE WHEN %s THEN NULL ELSE FALSE END"
                    .formatted(
                        exists(partners, Lists.map(join.comparison(), writer::condition)),
                        possible(join, partners, writer));
        result.compute(Objects.requireNonNull(join.mark()), mark);
        result.finished = true;
      }
      default -> {
        dialect.require(Dialect.Feature.EXPRESSIONS, "a subquery as a value");
        for (Variable column : Lists.filter(join.right().outputs(), needed::contains)) {
          result.compute(
              column, "(SELECT " + partners.column(column) + " " + partners.body() + ")");
        }
        result.finished = true;
      }
    }
    return result;
  }

  /** A test that is false exactly if no partner makes the join's comparison true or NULL. */
  private String possible(Join join, Select partners, ExpressionWriter writer) {
    List<Rex> tests = join.comparison();
    if (tests.isEmpty()) {
      return exists(partners, List.of());
    }
    dialect.require(Dialect.Feature.EXPRESSIONS, "NOT IN with a subquery");
    if (!dialect.has(Dialect.Feature.NULL_AWARE_IN)) {
      return exists(
          partners,
          Lists.map(tests, test -> "(%1$s OR (%1$s IS NULL))".formatted(writer.condition(test))));
    }
    IntFunction<String> side =
        index ->
            String.join(", ", Lists.map(tests, test -> writer.value(test.operands().get(index))));
    return "((%s) IN (SELECT %s %s))".formatted(side.apply(0), side.apply(1), partners.body());
  }

  private static String exists(Select partners, List<String> conditions) {
    Select tested = partners.copy();
    tested.where.addAll(conditions);
    return "EXISTS (SELECT 1 " + tested.body() + ")";
  }
}
