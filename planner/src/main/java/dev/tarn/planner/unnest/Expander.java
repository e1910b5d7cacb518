package dev.tarn.planner.unnest;

import dev.tarn.api.TarnException;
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
import dev.tarn.planner.logical.RecursiveUnion;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rows;
import dev.tarn.planner.logical.SetOperation;
import dev.tarn.planner.logical.Subquery;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites a bound plan to use fewer kinds of node. Afterwards it has no subquery expressions, no
 * set operations except UNION ALL, no RIGHT joins, and only literals in VALUES. A CTE remains only
 * if it is computed once for all its readers. Joins may still be dependent.
 */
public final class Expander {
  /** Copying a larger CTE for each reader could make a plan grow exponentially. */
  private static final int MAX_INLINED_NODES = 200;

  private final ConstantFolder folder;
  private final Map<Cte, Integer> readers = new HashMap<>();

  /** The CTEs whose reader runs more than once: in a subquery, under LATERAL or in a recursion. */
  private final Set<Cte> readRepeatedly = new HashSet<>();

  private final Map<Cte, Cte> expanded = new HashMap<>();

  private Expander(ConstantFolder folder) {
    this.folder = folder;
  }

  public static LogicalPlan run(BoundQuery query, ConstantFolder folder) {
    Expander expander = new Expander(folder);
    expander.countReaders(query.plan(), false);
    return new LogicalPlan(expander.expand(query.plan()), query.columns());
  }

  private void countReaders(Rel node, boolean repeated) {
    if (node instanceof CteScan scan) {
      if (repeated) {
        readRepeatedly.add(scan.cte());
      }
      if (readers.merge(scan.cte(), 1, Integer::sum) == 1) {
        countReaders(scan.cte().plan(), repeated);
      }
    }
    node.expressions().forEach(this::countReaders);
    boolean repeatsSecond =
        node instanceof RecursiveUnion || (node instanceof Join join && join.isDependent());
    List<Rel> inputs = node.inputs();
    for (int i = 0; i < inputs.size(); i++) {
      countReaders(inputs.get(i), repeated || (repeatsSecond && i == 1));
    }
  }

  private void countReaders(Rex expression) {
    if (expression instanceof Subquery subquery) {
      countReaders(subquery.plan(), true);
    }
    for (Rex operand : expression.operands()) {
      countReaders(operand);
    }
  }

  private Rel expand(Rel original) {
    if (original instanceof SetOperation operation) {
      return SetOperationExpander.expand(operation, this::expand);
    }
    return switch (original.mapInputs(this::expand)) {
      case CteScan scan -> read(scan);
      case Rows rows -> expandRows(rows);
      case Join join when join.kind() == Kind.RIGHT -> removeSubqueries(join.swappedAsLeft());
      case Join join when join.isDependent() -> removeSubqueries(lateral(join));
      case Rel node -> removeSubqueries(node);
    };
  }

  private static Join lateral(Join join) {
    CorrelatedVolatileCalls.Sides sides =
        CorrelatedVolatileCalls.forEachRow(join.left(), join.right(), join.conditions());
    return join.with(sides.left(), sides.right(), join.conditions());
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
    if (isShared(cte, onlyReader, readRepeatedly.contains(original))) {
      return new CteScan(cte, scan.outputs());
    }
    Rel copy = onlyReader ? cte.plan() : cte.plan().duplicate();
    Map<Variable, Variable> copies = Lists.zip(cte.plan().outputs(), copy.outputs());
    return new Project(
        copy, scan.outputs(), Lists.map(cte.columns(), each -> each.replace(copies)));
  }

  private static boolean isShared(Cte cte, boolean onlyReader, boolean readRepeatedly) {
    Rel plan = cte.plan();
    boolean materialized = cte.materialization() == Cte.Materialization.ALWAYS;
    if (onlyReader && !readRepeatedly && !materialized) {
      return false;
    }
    boolean isVolatile = CorrelatedVolatileCalls.occurIn(plan);
    // A copy would define new variables, which a correlated CTE within it does not read.
    boolean needsOneResult = isVolatile || (!onlyReader && definesValuesForCte(plan));
    if (plan.readsEnclosingRecursion()) {
      if (needsOneResult && !onlyReader) {
        throw TarnException.unsupported(
            "Several readers of a CTE that reads the enclosing recursion and has a volatile call or a MATERIALIZED CTE");
      }
      return false;
    }
    boolean correlated = !plan.outerReferences().isEmpty();
    if (needsOneResult || onlyReader || correlated) {
      return needsOneResult || (materialized && !(onlyReader && correlated));
    }
    List<Rel> nodes = plan.nodes();
    return nodes.size() > MAX_INLINED_NODES
        || switch (cte.materialization()) {
          case ALWAYS -> true;
          case NEVER -> false;
          case DEFAULT -> !Lists.all(nodes, Expander::onlyReads);
        };
  }

  private static boolean definesValuesForCte(Rel plan) {
    return Lists.any(
        plan.nodes(),
        node ->
            node instanceof CteScan && !plan.outerReferences().containsAll(node.outerReferences()));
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
