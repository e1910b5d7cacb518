package dev.tarn.planner.logical;

import dev.tarn.planner.logical.Call.Form;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A tree of inner joins and filters, flattened into its relations and its conditions.
 *
 * @param conditions deterministic conjuncts, the lower ones first
 */
public record InnerJoins(List<Rel> relations, List<Rex> conditions) {
  /** Rewrites that look at all pairs of relations skip a tree with more relations than this. */
  public static final int MAX_RELATIONS = 20;

  /** Flattens the tree at a node. A node of any other kind is a single relation. */
  public static InnerJoins of(Rel top) {
    InnerJoins joins = new InnerJoins(new ArrayList<>(), new ArrayList<>());
    joins.add(top);
    return joins;
  }

  /** Whether a node is one of the tree's joins and filters, as opposed to one of its relations. */
  public static boolean continuesAt(Rel node) {
    return (node instanceof Filter || (node instanceof Join join && join.kind() == Join.Kind.INNER))
        && Lists.all(node.expressions(), Rexes::isDeterministic);
  }

  private void add(Rel node) {
    if (continuesAt(node)) {
      node.inputs().forEach(this::add);
      conditions.addAll(Rexes.parts(Form.AND, List.copyOf(node.expressions())));
    } else {
      relations.add(node);
    }
  }

  /** The relations that have any of some columns. */
  public List<Rel> owners(Set<Variable> columns) {
    return Lists.filter(relations, relation -> Lists.any(columns, relation.outputSet()::contains));
  }

  /** Returns the same joins with another plan for one relation. */
  public InnerJoins replace(Rel relation, Rel replacement) {
    return new InnerJoins(
        Lists.map(relations, each -> each == relation ? replacement : each), conditions);
  }

  /** A tree that tests each condition as early as it can, and has no needless cross product. */
  public Rel build() {
    List<Rex> open = new ArrayList<>(conditions);
    List<Rel> rest = Lists.map(relations, each -> Filter.of(each, take(open, each.outputSet())));
    Rel tree = rest.removeFirst();
    while (!rest.isEmpty()) {
      Rel next = partner(tree, rest, open);
      rest.remove(next);
      tree = new Join(Join.Kind.INNER, tree, next, take(open, columns(List.of(tree, next))));
    }
    return Filter.of(tree, open);
  }

  /** All outputs of some plans. */
  public static Set<Variable> columns(List<Rel> plans) {
    Set<Variable> columns = new HashSet<>();
    plans.forEach(plan -> columns.addAll(plan.outputs()));
    return columns;
  }

  private static Rel partner(Rel tree, List<Rel> rest, List<Rex> open) {
    for (Rel relation : rest) {
      Set<Variable> both = columns(List.of(tree, relation));
      if (Lists.any(open, each -> each.readsOnly(both) && each.readsAny(relation.outputSet()))) {
        return relation;
      }
    }
    return rest.getFirst();
  }

  /**
   * Returns the conditions that can be tested on these columns alone. A condition that can fail is
   * left out if an earlier one, which also needs other columns, may drop some of its rows.
   */
  public List<Rex> testable(List<Rex> open, Set<Variable> columns) {
    List<Rex> testable = new ArrayList<>();
    boolean guarded = false;
    for (Rex condition : open) {
      if (condition.readsOnly(columns) && !(guarded && mustWait(condition))) {
        testable.add(condition);
      } else {
        guarded |= condition.readsAny(columns);
      }
    }
    return testable;
  }

  /** As {@link Guards#mustWait}. */
  public boolean mustWait(Rex condition) {
    return Rexes.canFail(condition)
        && !(Guards.comparesShiftedColumns(condition) && owners(condition.variables()).size() > 1);
  }

  /**
   * Returns the {@code start} relations and all that are connected to them by a chain of
   * conditions.
   */
  public List<Rel> connectedTo(List<Rel> start, List<Rex> links) {
    List<List<Rel>> linked = Lists.map(links, each -> owners(each.variables()));
    Set<Rel> reached = new HashSet<>(start);
    boolean grew = true;
    while (grew) {
      grew = false;
      for (List<Rel> link : linked) {
        grew |= !Collections.disjoint(reached, link) && reached.addAll(link);
      }
    }
    return Lists.filter(relations, reached::contains);
  }

  private List<Rex> take(List<Rex> open, Set<Variable> columns) {
    List<Rex> taken = testable(open, columns);
    open.removeAll(taken);
    return taken;
  }
}
