package dev.tarn.planner.optimizer;

import dev.tarn.api.table.Table;
import dev.tarn.planner.estimate.Estimator;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.AggregateInput;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.ExtraColumns;
import dev.tarn.planner.logical.InnerJoins;
import dev.tarn.planner.logical.Limit;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Literal;
import dev.tarn.planner.logical.LogicalPlan;
import dev.tarn.planner.logical.Measure;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.rules.CostThreshold;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Merges aggregates without group keys that read the same tables, so that the tables are read once.
 * If their conditions differ, the merged aggregate reads the rows that any of them needs, and each
 * measure gets a FILTER.
 */
final class ScalarAggregateMerger {

  /**
   * Limits how many aggregates are merged, because each row is tested against the conditions of all
   * of them.
   */
  private static final int MAX_MERGED = 32;

  /** How many rows a join may return for each that it reads. */
  private static final double MAX_GROWTH = 2;

  private final CostThreshold threshold;
  private final Map<List<Table>, List<Variable>> sharedColumns = new HashMap<>();
  private final Map<Rel, Rel> replacements = new HashMap<>();

  /**
   * An aggregate that may be merged. Its columns are renamed to those of the first aggregate over
   * the same tables.
   */
  private record Candidate(
      Aggregate original, AggregateInput input, InnerJoins joins, List<Measure> measures) {}

  private ScalarAggregateMerger(CostThreshold threshold) {
    this.threshold = threshold;
  }

  static LogicalPlan run(LogicalPlan plan, CostThreshold threshold) {
    ScalarAggregateMerger pass = new ScalarAggregateMerger(threshold);
    Map<Object, List<Candidate>> alike = new LinkedHashMap<>();
    for (Rel tree : plan.trees()) {
      for (Rel node : tree.nodes()) {
        Candidate candidate =
            node instanceof Aggregate aggregate && aggregate.isScalar()
                ? pass.candidate(aggregate)
                : null;
        if (candidate != null) {
          alike.computeIfAbsent(mergeKey(candidate), _ -> new ArrayList<>()).add(candidate);
        }
      }
    }
    for (List<Candidate> candidates : alike.values()) {
      for (int first = 0; first + 1 < candidates.size(); first += MAX_MERGED) {
        pass.merge(candidates.subList(first, Math.min(first + MAX_MERGED, candidates.size())));
      }
    }
    return pass.replacements.isEmpty() ? plan : plan.mapTrees(pass::replace);
  }

  private Rel replace(Rel node) {
    Rel replacement = replacements.get(node);
    return replacement != null ? replacement : node.mapInputs(this::replace);
  }

  private @Nullable Candidate candidate(Aggregate aggregate) {
    List<Table> tables = new ArrayList<>();
    List<Variable> columns = new ArrayList<>();
    for (Rel relation : InnerJoins.of(AggregateInput.of(aggregate).rows()).relations()) {
      if (!(relation instanceof TableScan scan)
          || !scan.filters().isEmpty()
          || scan.limit() != Limit.NONE
          || !scan.outputs().equals(scan.columns())) {
        return null;
      }
      tables.add(scan.table());
      columns.addAll(scan.columns());
    }
    if (tables.size() > InnerJoins.MAX_RELATIONS
        || !Lists.any(tables, table -> threshold.isReachedBy(table.rowCount()))
        || !Lists.all(aggregate.measures(), measure -> measure.order().isEmpty())) {
      return null;
    }
    Map<Variable, Variable> shared =
        Lists.zip(columns, sharedColumns.computeIfAbsent(tables, _ -> columns));
    Aggregate renamed =
        (Aggregate) aggregate.renameAll(column -> shared.getOrDefault(column, column));
    AggregateInput input = AggregateInput.of(renamed);
    InnerJoins joins = InnerJoins.of(input.rows());
    boolean harmless =
        Lists.all(
            Lists.concat(joins.conditions(), input.resolve(renamed.expressions())),
            Rexes::isHarmless);
    return harmless && (threshold.ignoresCost() || !multipliesRows(joins))
        ? new Candidate(aggregate, input, joins, renamed.measures())
        : null;
  }

  /**
   * Whether the joins return too many rows without the filters on single tables. The merged plan
   * can lose those filters, if each aggregate filters a different table.
   */
  private static boolean multipliesRows(InnerJoins joins) {
    Estimator estimator = new Estimator();
    double read = joins.relations().stream().mapToDouble(estimator::rows).sum();
    return estimator.rows(new InnerJoins(joins.relations(), joinConditions(joins)).build())
        > MAX_GROWTH * read;
  }

  private static List<Rex> joinConditions(InnerJoins joins) {
    return Lists.filter(joins.conditions(), each -> joins.owners(each.variables()).size() > 1);
  }

  /**
   * Returns a key that is equal for aggregates that can be merged: they join the same tables in the
   * same way, and filter on the same columns.
   */
  private static Object mergeKey(Candidate candidate) {
    InnerJoins joins = candidate.joins();
    return List.of(
        Lists.map(joins.relations(), Rel::outputs),
        Set.copyOf(joinConditions(joins)),
        Rexes.variables(joins.conditions()));
  }

  private void merge(List<Candidate> candidates) {
    InnerJoins first = candidates.getFirst().joins();
    List<Rex> common =
        Lists.filter(
            first.conditions(),
            condition ->
                Lists.all(candidates, each -> each.joins().conditions().contains(condition)));
    List<List<Rex>> own =
        Lists.map(
            candidates,
            candidate ->
                Lists.filter(candidate.joins().conditions(), each -> !common.contains(each)));
    List<Rex> wanted =
        Lists.concat(common, Rexes.conjuncts(BooleanSimplifier.or(Lists.map(own, Rexes::and))));
    wanted.removeIf(Literal.TRUE::equals);
    Rel rows = new InnerJoins(first.relations(), wanted).build();
    ExtraColumns extension = new ExtraColumns(rows);
    List<List<Measure>> measures = new ArrayList<>();
    for (Candidate candidate : candidates) {
      List<Rex> conditions = own.get(measures.size());
      measures.add(
          Lists.map(
              candidate.measures(),
              measure -> filtered(measure, candidate.input(), conditions, extension)));
    }
    Rel plan =
        new Aggregate(
                extension.build(), List.of(), measures.stream().flatMap(List::stream).toList())
            .duplicate();
    Cte cte =
        new Cte(
            "totals_" + (replacements.size() + 1),
            plan,
            plan.outputs(),
            Cte.Materialization.DEFAULT);
    int next = 0;
    for (Candidate candidate : candidates) {
      List<Variable> outputs = candidate.original().outputs();
      replacements.put(
          candidate.original(),
          new CteScan(cte, plan.outputs().subList(next, next + outputs.size()), outputs));
      next += outputs.size();
    }
  }

  private static Measure filtered(
      Measure measure, AggregateInput input, List<Rex> conditions, ExtraColumns extension) {
    Measure merged =
        extension.measure(
            measure.result().fresh(),
            measure.function(),
            input.resolve(measure.arguments()),
            Lists.concat(conditions, input.filterOf(measure)));
    return new Measure(
        merged.result(),
        merged.function(),
        merged.arguments(),
        measure.distinct(),
        merged.filter(),
        List.of());
  }
}
