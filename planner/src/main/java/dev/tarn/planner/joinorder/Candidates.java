package dev.tarn.planner.joinorder;

import dev.tarn.api.TarnException;
import dev.tarn.planner.joinorder.JoinGraph.Relation;
import dev.tarn.planner.logical.Comparison;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes and prices the candidates of one graph. The price counts on run-time filters: a hash join
 * sends its build keys down its probe side, which then does its work for fewer rows.
 */
final class Candidates {
  /** The share of a filter's promised saving that false positives and the test itself eat up. */
  private static final double FILTER_LOSS = 0.05;

  /** A filter that passes more than this is dropped by the scan. */
  private static final double MAX_USEFUL_SHARE = 0.75;

  private final JoinGraph graph;
  private final Cardinalities cardinalities;

  Candidates(JoinGraph graph) {
    this.graph = graph;
    cardinalities = new Cardinalities(graph);
  }

  List<Candidate> leaves() {
    List<Candidate> leaves = new ArrayList<>();
    for (Relation relation : graph.relations) {
      int index = leaves.size();
      Rel plan = relation.plan();
      double[] spared = new double[graph.relations.size()];
      for (KeyClass keyClass : graph.classes) {
        for (RelationKey key : keyClass.keys()) {
          if (key.relation() == index && key.expression() instanceof Variable variable) {
            spared[index] = Math.max(spared[index], graph.costs.sparedBy(variable, plan));
          }
        }
      }
      long set = JoinGraph.bit(index);
      double rows = graph.estimator.rows(plan);
      leaves.add(
          new Candidate(
              set, neighbours(set), rows, plan.outputs().size(), spared[index], spared, null));
    }
    return leaves;
  }

  private long neighbours(long relation) {
    List<Long> edges = Lists.map(graph.classes, KeyClass::relations);
    graph.conditions.forEach(condition -> edges.add(condition.links() ? condition.relations() : 0));
    for (int i = 0; i < graph.relations.size(); i++) {
      edges.add(graph.relations.get(i).needs() | JoinGraph.bit(i));
    }
    long neighbours = 0;
    for (long edge : edges) {
      neighbours |= (edge & relation) != 0 ? edge : 0;
    }
    return neighbours;
  }

  /** The cheapest of {@code best} and the allowed joins of two candidates. */
  @Nullable Candidate join(Candidate first, Candidate second, @Nullable Candidate best) {
    TarnException.throwIfInterrupted();
    Join attachment = graph.attachment(second.set());
    if (graph.attachment(first.set()) != null) {
      return attachment == null ? join(second, first, best) : best;
    }
    if (attachment != null && (graph.first(second.set()).needs() & ~first.set()) != 0) {
      return best;
    }
    boolean filtersLeft = attachment == null || attachment.kind() == Kind.SEMI;
    Candidate result = cheaper(first, second, filtersLeft, best);
    boolean mayBuildLeft =
        attachment == null
            || (attachment.comparison().isEmpty()
                && (attachment.kind() == Kind.LEFT || isHashed(first.set(), second.set())));
    return mayBuildLeft ? cheaper(second, first, true, result) : result;
  }

  private boolean isHashed(long first, long second) {
    for (KeyClass keyClass : graph.classes) {
      if (keyClass.links(first, second)) {
        return true;
      }
    }
    Join attachment = graph.attachment(graph.attachment(first) != null ? first : second);
    return attachment != null && !Comparison.keys(attachment).isEmpty();
  }

  private Candidate cheaper(
      Candidate probe, Candidate build, boolean filters, @Nullable Candidate best) {
    long set = probe.set() | build.set();
    double rows = cardinalities.rows(set);
    Reduction reduction = filters ? strongestFilter(probe, build) : Reduction.NONE;
    int buildWidth = returnedWidth(build);
    double own =
        isHashed(probe.set(), build.set())
            ? Costs.probe(probe.rows() * reduction.share(), build.rows())
            : Costs.loop(probe.rows(), build.rows());
    own += Costs.output(rows, buildWidth);
    double building = Costs.build(build.rows(), buildWidth);
    double cost =
        probe.cost() - (1 - reduction.share()) * reduction.work() + build.cost() + building + own;
    if (best != null && best.cost() <= cost) {
      return best;
    }
    double[] spared = new double[probe.spared().length];
    for (int i = 0; i < spared.length; i++) {
      double before = probe.spared()[i];
      if ((probe.set() & JoinGraph.bit(i)) != 0) {
        spared[i] = before - (1 - reduction.share()) * Math.min(before, reduction.work()) + own;
      } else if ((build.set() & JoinGraph.bit(i)) != 0) {
        spared[i] =
            build.spared()[i]
                + building
                + (filters ? reduction.share() * reduction.work() + own : 0);
      }
    }
    return new Candidate(
        set,
        probe.neighbours() | build.neighbours(),
        rows,
        returnedWidth(probe) + buildWidth,
        cost,
        spared,
        new Candidate.Step(probe, build));
  }

  /** A side's columns without the one that is most likely only a key. */
  private int returnedWidth(Candidate side) {
    Join attachment = graph.attachment(side.set());
    return attachment != null && !attachment.kind().returnsRight()
        ? 0
        : Math.max(0, side.width() - 1);
  }

  /** A run-time filter that passes a share of the rows on which some work is done. */
  private record Reduction(double share, double work) {
    static final Reduction NONE = new Reduction(1, 0);

    double saving() {
      return (1 - share) * work;
    }
  }

  private Reduction strongestFilter(Candidate probe, Candidate build) {
    Reduction strongest = Reduction.NONE;
    for (KeyClass keyClass : graph.classes) {
      if (keyClass.links(probe.set(), build.set())) {
        RelationKey target = keyClass.bestTarget(probe);
        double share = passingShare(keyClass, probe, build);
        Reduction reduction =
            new Reduction(
                share > MAX_USEFUL_SHARE ? 1 : share + FILTER_LOSS * (1 - share),
                probe.sparedBy(target));
        strongest = reduction.saving() >= strongest.saving() ? reduction : strongest;
      }
    }
    return strongest;
  }

  private static double passingShare(KeyClass keyClass, Candidate probe, Candidate build) {
    RelationKey scarcest = keyClass.scarcest(build.set());
    double values = Math.min(build.rows(), scarcest.column().distinct());
    return values / keyClass.scarcest(probe.set()).column().spreadAgainst(scarcest.column());
  }
}
