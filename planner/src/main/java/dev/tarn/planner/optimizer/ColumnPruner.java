package dev.tarn.planner.optimizer;

import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.LogicalPlan;
import dev.tarn.planner.logical.Measure;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rows;
import dev.tarn.planner.logical.SetOperation;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Removes the columns that nothing reads, and the nodes that only compute such columns. */
final class ColumnPruner {
  private final Map<Cte, Set<Variable>> wantedColumns = new HashMap<>();

  private ColumnPruner() {}

  static LogicalPlan run(LogicalPlan plan) {
    ColumnPruner pruner = new ColumnPruner();
    List<Cte> ctes = plan.ctes();
    Rel root = pruner.prune(plan.root(), new HashSet<>(plan.columns()));
    for (Cte cte : ctes) {
      Set<Variable> wanted = pruner.wantedColumns.get(cte);
      if (wanted != null) {
        cte.redefine(pruner.prune(cte.plan(), wanted));
      }
    }
    return plan.withRoot(root);
  }

  /** Prunes a node, which still returns those of its outputs that are wanted. */
  private Rel prune(Rel node, Set<Variable> wanted) {
    Rel trimmed = trim(node, wanted);
    if (trimmed.inputs().isEmpty()) {
      return trimmed;
    }
    if (isRedundant(trimmed, wanted)) {
      return prune(trimmed.input(), wanted);
    }
    Set<Variable> needed = trimmed.neededFromInputs(wanted);
    Rel result = trimmed.mapInputs(input -> prune(input, needed));
    return result instanceof Project project ? merged(project) : result;
  }

  /** A node without the definitions that are not wanted. */
  private Rel trim(Rel node, Set<Variable> wanted) {
    List<Variable> kept = Lists.filter(node.outputs(), wanted::contains);
    UnaryOperator<List<Variable>> keptColumns = columns -> atWantedOutputs(node, wanted, columns);
    return switch (node) {
      case TableScan scan -> scan.withOutputs(kept);
      case CteScan scan -> {
        List<Variable> sources = keptColumns.apply(scan.sources());
        wantedColumns.computeIfAbsent(scan.cte(), _ -> new HashSet<>()).addAll(sources);
        yield new CteScan(scan.cte(), sources, kept);
      }
      case Rows values ->
          new Rows(kept, Lists.map(values.rows(), row -> atWantedOutputs(node, wanted, row)));
      case Project project ->
          new Project(project.input(), kept, atWantedOutputs(node, wanted, project.expressions()));
      case SetOperation union ->
          SetOperation.unionAll(union.inputs(), Lists.map(union.columns(), keptColumns), kept);
      case Aggregate aggregate -> {
        List<Measure> measures =
            Lists.filter(aggregate.measures(), each -> wanted.contains(each.result()));
        yield aggregate.isScalar() && measures.isEmpty()
            ? Rows.single()
            : aggregate.within(List.of(), aggregate.input(), measures);
      }
      case Window window ->
          window.withItems(
              Lists.filter(window.items(), item -> wanted.contains(item.measure().result())));
      default -> node;
    };
  }

  /** Given one item for each output of a node, returns the items of the wanted outputs. */
  private static <T> List<T> atWantedOutputs(Rel node, Set<Variable> wanted, List<T> items) {
    List<T> kept = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      if (wanted.contains(node.outputs().get(i))) {
        kept.add(items.get(i));
      }
    }
    return kept;
  }

  /** Whether a node can be replaced by its first input without changing the wanted columns. */
  private static boolean isRedundant(Rel node, Set<Variable> wanted) {
    return switch (node) {
      case Project project -> project.outputs().equals(project.expressions());
      case Window window -> window.items().isEmpty();
      case Join join when join.kind() == Kind.MARK -> !wanted.contains(join.mark());
      case Join join when join.kind() == Kind.LEFT ->
          !Lists.any(join.right().outputs(), wanted::contains) && hasAtMostOneMatch(join);
      default -> false;
    };
  }

  private static boolean hasAtMostOneMatch(Join join) {
    return join.right() instanceof Aggregate groups
        && groups.groupingSets().isEmpty()
        && Lists.map(Comparison.keys(join), Comparison::right).containsAll(groups.keys());
  }

  /** Merges a projection that only renames columns into the projection below it. */
  private static Rel merged(Project project) {
    List<Rex> sources = project.expressions();
    if (project.input() instanceof Project inner
        && Lists.all(sources, Variable.class::isInstance)
        && Lists.distinct(sources).size() == sources.size()) {
      Map<Variable, Rex> definitions = inner.definitions();
      return new Project(
          inner.input(), project.outputs(), Lists.map(sources, each -> each.replace(definitions)));
    }
    return project;
  }
}
