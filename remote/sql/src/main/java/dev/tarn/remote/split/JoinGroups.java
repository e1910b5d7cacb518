package dev.tarn.remote.split;

import dev.tarn.planner.estimate.Estimator;
import dev.tarn.planner.logical.Filter;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Regroups a tree of inner joins, so that the other engine's tables are joined there even where the
 * query names a local table between them.
 */
final class JoinGroups {
  /** Among more tables than this, estimating every pair would take longer than it could save. */
  private static final int MAX_REGROUPED = 64;

  private final Splitter splitter;
  private final Estimator estimator;
  private final List<Rel> leaves = new ArrayList<>();
  private final List<Rex> conditions = new ArrayList<>();
  private final List<SplitSubtree> pieces = new ArrayList<>();

  /** Two subtrees and their join as one remote query, which applies some of the conditions. */
  private record Pair(
      SplitSubtree left, SplitSubtree right, SplitSubtree joined, List<Rex> applied) {}

  JoinGroups(Splitter splitter, Estimator estimator) {
    this.splitter = splitter;
    this.estimator = estimator;
  }

  SplitSubtree split(Join root, Set<Variable> wanted) {
    flatten(root);
    Set<Variable> needed = needed(wanted);
    leaves.forEach(leaf -> pieces.add(splitter.piece(leaf, needed)));
    SplitSubtree whole = whole(needed);
    if (whole != null) {
      return whole;
    }
    for (Pair pair = smallestPair(needed); pair != null; pair = smallestPair(needed)) {
      pieces.set(pieces.indexOf(pair.left), pair.joined);
      pieces.remove(pair.right);
      pair.applied.forEach(conditions::remove);
    }
    return pieces.size() == 1
        ? splitter.filter(pieces.getFirst(), conditions, wanted)
        : SplitSubtree.local(joinLocally(needed(wanted)));
  }

  private void flatten(Rel node) {
    if (node instanceof Join join && join.kind() == Join.Kind.INNER) {
      flatten(join.left());
      flatten(join.right());
      conditions.addAll(join.conditions());
    } else {
      leaves.add(node);
    }
  }

  private Set<Variable> needed(Set<Variable> wanted) {
    Set<Variable> needed = Rexes.variables(conditions);
    needed.addAll(wanted);
    return needed;
  }

  /** All joins as one query, or null. */
  private @Nullable SplitSubtree whole(Set<Variable> needed) {
    List<SplitSubtree> waiting = new ArrayList<>(pieces);
    List<Rex> open = new ArrayList<>(conditions);
    SplitSubtree result = waiting.removeFirst();
    while (result != null && !waiting.isEmpty()) {
      SplitSubtree next =
          waiting.remove(
              nextConnected(result.plan(), Lists.map(waiting, SplitSubtree::plan), open));
      result =
          splitter.extend(join(result.plan(), next.plan(), open), List.of(result, next), needed);
    }
    return open.isEmpty() ? result : null;
  }

  private Rel joinLocally(Set<Variable> needed) {
    List<Rel> waiting = Lists.map(pieces, piece -> splitter.close(piece, needed));
    Rel result = waiting.removeFirst();
    while (!waiting.isEmpty()) {
      result = join(result, waiting.remove(nextConnected(result, waiting, conditions)), conditions);
    }
    return Filter.of(result, conditions);
  }

  private static int nextConnected(Rel joined, List<Rel> waiting, List<Rex> open) {
    return IntStream.range(0, waiting.size())
        .filter(i -> connects(applicable(joined, waiting.get(i), open), joined, waiting.get(i)))
        .findFirst()
        .orElse(0);
  }

  /**
   * Joins two inputs on the conditions that use only their columns, and removes those conditions
   * from the list.
   */
  private static Join join(Rel left, Rel right, List<Rex> open) {
    List<Rex> applied = applicable(left, right, open);
    applied.forEach(open::remove);
    return new Join(Join.Kind.INNER, left, right, applied);
  }

  private static List<Rex> applicable(Rel left, Rel right, List<Rex> open) {
    return Lists.filter(
        open,
        condition ->
            !condition.contains(
                part ->
                    part instanceof Variable
                        && !left.outputSet().contains(part)
                        && !right.outputSet().contains(part)));
  }

  private static boolean connects(List<Rex> conditions, Rel left, Rel right) {
    return Lists.any(
        conditions, each -> each.readsAny(left.outputSet()) && each.readsAny(right.outputSet()));
  }

  /** The join with the fewest rows, of those that return no more than their inputs would apart. */
  private @Nullable Pair smallestPair(Set<Variable> needed) {
    List<SplitSubtree> remote =
        pieces.size() > MAX_REGROUPED ? List.of() : Lists.filter(pieces, SplitSubtree::isRemote);
    Pair best = null;
    for (int i = 0; i < remote.size(); i++) {
      for (SplitSubtree right : remote.subList(i + 1, remote.size())) {
        Pair pair = pair(remote.get(i), right, needed);
        if (pair != null
            && rows(pair.joined) <= 2 * (rows(pair.left) + rows(right))
            && (best == null || rows(pair.joined) < rows(best.joined))) {
          best = pair;
        }
      }
    }
    return best;
  }

  private double rows(SplitSubtree piece) {
    return estimator.rows(piece.plan());
  }

  private @Nullable Pair pair(SplitSubtree left, SplitSubtree right, Set<Variable> needed) {
    List<Rex> applied = List.of();
    SplitSubtree joined = null;
    boolean overtaking = false;
    for (Rex condition : applicable(left.plan(), right.plan(), conditions)) {
      List<Rex> more = Lists.append(applied, condition);
      SplitSubtree attempt =
          overtaking && Rexes.canFail(condition)
              ? null
              : splitter.extend(
                  new Join(Join.Kind.INNER, left.plan(), right.plan(), more),
                  List.of(left, right),
                  needed);
      if (attempt == null) {
        overtaking = true;
      } else {
        applied = more;
        joined = attempt;
      }
    }
    return joined != null && connects(applied, left.plan(), right.plan())
        ? new Pair(left, right, joined, applied)
        : null;
  }
}
