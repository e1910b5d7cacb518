package dev.tarn.planner.unnest;

import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.function.InternalFunctions;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.ExtraColumns;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes calls such as {@code random()} in a correlated subquery run anew for each outer row.
 *
 * <p>Decorrelation computes a subquery once for all outer rows with the same values, and the parts
 * that read no outer value only once in all. So the outer rows with the same values are numbered,
 * and each volatile call is made to read those values and that number.
 */
final class CorrelatedVolatileCalls {
  /** The outer columns that together identify one outer row. */
  private final List<Variable> row;

  private final Set<Cte> visited = new HashSet<>();

  /** The two sides of a dependent join. */
  record Sides(Rel left, Rel right) {}

  private CorrelatedVolatileCalls(List<Variable> row) {
    this.row = row;
  }

  /**
   * The sides of a join, changed if the right one reads the left one and has a volatile call.
   *
   * @param conditions those of the join that may decide for which left rows the right side runs
   */
  static Sides forEachRow(Rel left, Rel right, List<Rex> conditions) {
    Set<Variable> read = new LinkedHashSet<>(right.outerReferences());
    read.retainAll(left.outputSet());
    if (read.isEmpty() || !occurIn(right)) {
      return new Sides(left, right);
    }
    read.addAll(Lists.filter(Rexes.variables(conditions), left.outputSet()::contains));
    // Numbering within equal values gives every copy of the left side the same set of rows.
    ExtraColumns keys = new ExtraColumns(left);
    List<Variable> partition =
        Lists.map(read, each -> keys.variable(ValueBits.of(each), each.name()));
    Variable number = new Variable("outer_row", ScalarType.BIGINT);
    return new Sides(
        Window.rowNumber(keys.build(), partition, List.of(), number),
        new CorrelatedVolatileCalls(Lists.append(read, number)).mark(right));
  }

  /** Whether a tree without subqueries makes a volatile call, itself or in a correlated CTE. */
  static boolean occurIn(Rel tree) {
    return occurIn(tree, new HashSet<>());
  }

  private static boolean occurIn(Rel tree, Set<Cte> seen) {
    return Lists.any(
        tree.nodes(),
        node ->
            node instanceof CteScan scan
                ? !scan.outerReferences().isEmpty()
                    && seen.add(scan.cte())
                    && occurIn(scan.cte().plan(), seen)
                : !Lists.all(node.expressions(), Rexes::isDeterministic));
  }

  /** Whether volatile calls decide which rows a tree returns, or the values of some columns. */
  static boolean decide(Rel node, Set<Variable> columns) {
    if (node instanceof Join join
        && (join.kind() == Kind.SINGLE || join.kind() == Kind.MARK)
        && join.left().outputSet().containsAll(Lists.filter(join.outputs(), columns::contains))) {
      return decide(join.left(), columns);
    }
    List<? extends Rex> read =
        node instanceof Project project
            ? Lists.map(columns, column -> column.replace(project.definitions()))
            : Lists.concat(node.expressions(), columns);
    return !Lists.all(read, Rexes::isDeterministic)
        || Lists.any(node.inputs(), input -> decide(input, Rexes.variables(read)));
  }

  private Rel mark(Rel node) {
    if (!(node instanceof CteScan scan)) {
      return node.mapInputs(this::mark).mapExpressions(this::mark);
    }
    // A CTE that reads no value of this outer row is computed once for all of them.
    Cte cte = scan.cte();
    if (Lists.any(cte.plan().outerReferences(), row::contains) && visited.add(cte)) {
      cte.redefine(mark(cte.plan()));
    }
    return new CteScan(cte, scan.sources(), scan.outputs());
  }

  private Rex mark(Rex expression) {
    if (Rexes.isDeterministic(expression)) {
      return expression;
    }
    return Lists.all(expression.operands(), Rexes::isDeterministic)
        ? new Call(
            InternalFunctions.FOR_EACH_ROW,
            expression.type(),
            Lists.concat(List.of(expression), row))
        : expression.mapOperands(this::mark);
  }

  /**
   * Removes the FOR_EACH_ROW wrappers from a decorrelated tree, so that a row number that no join
   * needs can be pruned.
   */
  static Rel unmark(Rel tree) {
    Rel node = tree.mapInputs(CorrelatedVolatileCalls::unmark);
    return Lists.any(node.expressions(), each -> each.contains(CorrelatedVolatileCalls::isMark))
        ? node.mapExpressions(CorrelatedVolatileCalls::unmark)
        : node;
  }

  private static Rex unmark(Rex expression) {
    return isMark(expression)
        ? unmark(expression.operands().getFirst())
        : expression.mapOperands(CorrelatedVolatileCalls::unmark);
  }

  private static boolean isMark(Rex expression) {
    return expression instanceof Call call && call.is(InternalFunctions.FOR_EACH_ROW);
  }
}
