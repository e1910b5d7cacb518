package dev.tarn.planner.unnest;

import dev.tarn.planner.logical.BoundQuery;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.ConstantFolder;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.LogicalPlan;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Rows;
import dev.tarn.planner.logical.SetOperation;
import dev.tarn.planner.logical.Subquery;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reduces a bound plan to fewer kinds of node. Afterwards there is no subquery expression, no set
 * operation but UNION ALL, no RIGHT join, only literals in VALUES, and no CTE but those that are
 * computed once for their readers. Joins may still be dependent.
 */
public final class Expander {
  /** Copying a larger CTE for each reader could make a plan grow exponentially. */
  private static final int MAX_INLINED_NODES = 200;

  private final ConstantFolder folder;
  private final Map<Cte, Integer> readers = new HashMap<>();
  private final Map<Cte, Cte> expanded = new HashMap<>();

  private Expander(ConstantFolder folder) {
    this.folder = folder;
  }

  public static LogicalPlan run(BoundQuery query, ConstantFolder folder) {
    Expander expander = new Expander(folder);
    expander.countReaders(query.plan());
    return new LogicalPlan(expander.expand(query.plan()), query.columns());
  }

  private void countReaders(Rel tree) {
    for (Rel node : tree.nodes()) {
      if (node instanceof CteScan scan && readers.merge(scan.cte(), 1, Integer::sum) == 1) {
        countReaders(scan.cte().plan());
      }
      node.expressions().forEach(this::countReaders);
    }
  }

  private void countReaders(Rex expression) {
    if (expression instanceof Subquery subquery) {
      countReaders(subquery.plan());
    }
    for (Rex operand : expression.operands()) {
      countReaders(operand);
    }
  }

  private Rel expand(Rel original) {
    if (original instanceof SetOperation operation) {
      return SetOperations.expand(operation, this::expand);
    }
    return switch (original.mapInputs(this::expand)) {
      case CteScan scan -> read(scan);
      case Rows rows -> expandRows(rows);
      case Join join when join.kind() == Kind.RIGHT -> removeSubqueries(join.swappedAsLeft());
      case Rel node -> removeSubqueries(node);
    };
  }

  private Rel removeSubqueries(Rel node) {
    return new SubqueryRemover(this::expand).remove(node);
  }

  private Rel read(CteScan scan) {
    Cte original = scan.cte();
    Cte cte = expanded.get(original);
    if (cte == null) {
      Rel plan = expand(original.plan());
      cte = new Cte(original.name(), plan, original.columns(), original.materialization());
      expanded.put(original, cte);
    }
    boolean onlyReader = readers.getOrDefault(original, 0) == 1;
    if (isShared(cte, onlyReader)) {
      return new CteScan(cte, scan.outputs());
    }
    Rel copy = onlyReader ? cte.plan() : cte.plan().duplicate();
    Map<Variable, Variable> copies = Lists.zip(cte.plan().outputs(), copy.outputs());
    return new Project(
        copy, scan.outputs(), Lists.map(cte.columns(), each -> each.replace(copies)));
  }

  private static boolean isShared(Cte cte, boolean onlyReader) {
    Rel plan = cte.plan();
    if (onlyReader && cte.materialization() != Cte.Materialization.ALWAYS) {
      return false;
    }
    if (!plan.outerReferences().isEmpty() || plan.readsEnclosingRecursion()) {
      return false;
    }
    List<Rel> nodes = plan.nodes();
    return nodes.size() > MAX_INLINED_NODES
        || Lists.any(nodes, node -> !Lists.all(node.expressions(), Rexes::isDeterministic))
        || switch (cte.materialization()) {
          case ALWAYS -> true;
          case NEVER -> false;
          case DEFAULT -> !Lists.all(nodes, Expander::onlyReads);
        };
  }

  /** Whether a node computes nothing, so that keeping its rows would only copy a table. */
  private static boolean onlyReads(Rel node) {
    return node instanceof TableScan
        || (node instanceof Project && !Lists.any(node.expressions(), Call.class::isInstance));
  }

  /** Keeps runs of constant rows as VALUES, and computes each other row with a projection. */
  private Rel expandRows(Rows values) {
    List<List<Rex>> rows = Lists.map(values.rows(), row -> Lists.map(row, folder::fold));
    if (Lists.all(rows, Expander::isConstant)) {
      return new Rows(values.outputs(), rows);
    }
    List<Rel> branches = new ArrayList<>();
    int start = 0;
    while (start < rows.size()) {
      List<Variable> columns = Variable.fresh(values.outputs());
      int end = start;
      while (end < rows.size() && isConstant(rows.get(end))) {
        end++;
      }
      branches.add(
          end > start
              ? new Rows(columns, rows.subList(start, end))
              : removeSubqueries(new Project(Rows.single(), columns, rows.get(start))));
      start = Math.max(end, start + 1);
    }
    return branches.size() == 1
        ? new Project(branches.getFirst(), values.outputs(), branches.getFirst().outputs())
        : SetOperation.unionAll(branches, Lists.map(branches, Rel::outputs), values.outputs());
  }

  private static boolean isConstant(List<Rex> row) {
    return Lists.all(row, Literal.class::isInstance);
  }
}
