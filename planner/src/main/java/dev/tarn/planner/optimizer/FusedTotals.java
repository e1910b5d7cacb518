package dev.tarn.planner.optimizer;

import dev.tarn.api.table.Table;
import dev.tarn.planner.estimate.Estimator;
import dev.tarn.planner.logical.Aggregate;
import dev.tarn.planner.logical.AggregateInput;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.CteScan;
import dev.tarn.planner.logical.Extension;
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
 * Computes the aggregates without keys that read the same tables in one pass. Where their
 * conditions differ, the pass reads the rows that any of them wants, and each measure gets a
 * FILTER.
 */
final class FusedTotals {

  /** Each fused row is tested against the conditions of every total. */
  private static final int MAX_TOTALS = 32;

  /** How many rows a join may return for each that it reads. */
  private static final double MAX_GROWTH = 2;

  private final CostThreshold threshold;
  private final Map<List<Table>, List<Variable>> sharedColumns = new HashMap<>();
  private final Map<Rel, Rel> replacements = new HashMap<>();

  /** An aggregate over tables whose columns have been renamed to those of the first one like it. */
  private record Total(
      Aggregate original, AggregateInput input, InnerJoins joins, List<Measure> measures) {}

  private FusedTotals(CostThreshold threshold) {
    this.threshold = threshold;
  }

  static LogicalPlan run(LogicalPlan plan, CostThreshold threshold) {
    FusedTotals pass = new FusedTotals(threshold);
    Map<Object, List<Total>> alike = new LinkedHashMap<>();
    for (Rel tree : plan.trees()) {
      for (Rel node : tree.nodes()) {
        Total total =
            node instanceof Aggregate aggregate && aggregate.isScalar()
                ? pass.total(aggregate)
                : null;
        if (total != null) {
          alike.computeIfAbsent(shape(total), _ -> new ArrayList<>()).add(total);
        }
      }
    }
    for (List<Total> totals : alike.values()) {
      for (int first = 0; first + 1 < totals.size(); first += MAX_TOTALS) {
        pass.fuse(totals.subList(first, Math.min(first + MAX_TOTALS, totals.size())));
      }
    }
    return pass.replacements.isEmpty() ? plan : plan.mapTrees(pass::replace);
  }

  private Rel replace(Rel node) {
    Rel replacement = replacements.get(node);
    return replacement != null ? replacement : node.mapInputs(this::replace);
  }

  private @Nullable Total total(Aggregate aggregate) {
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
        ? new Total(aggregate, input, joins, renamed.measures())
        : null;
  }

  /**
   * The fused pass may lose the filters of each table, if every total narrows another one. So the
   * join must be small without them.
   */
  private static boolean multipliesRows(InnerJoins joins) {
    Estimator estimator = new Estimator();
    double read = joins.relations().stream().mapToDouble(estimator::rows).sum();
    return estimator.rows(new InnerJoins(joins.relations(), links(joins)).build())
        > MAX_GROWTH * read;
  }

  private static List<Rex> links(InnerJoins joins) {
    return Lists.filter(joins.conditions(), each -> joins.owners(each.variables()).size() > 1);
  }

  /** Totals are fused if they join the same tables in the same way, and test the same columns. */
  private static Object shape(Total total) {
    InnerJoins joins = total.joins();
    return List.of(
        Lists.map(joins.relations(), Rel::outputs),
        Set.copyOf(links(joins)),
        Rexes.variables(joins.conditions()));
  }

  private void fuse(List<Total> totals) {
    InnerJoins first = totals.getFirst().joins();
    List<Rex> common =
        Lists.filter(
            first.conditions(),
            condition -> Lists.all(totals, each -> each.joins().conditions().contains(condition)));
    List<List<Rex>> own =
        Lists.map(
            totals,
            total -> Lists.filter(total.joins().conditions(), each -> !common.contains(each)));
    List<Rex> wanted =
        Lists.concat(common, Rexes.conjuncts(Connectives.or(Lists.map(own, Rexes::and))));
    wanted.removeIf(Literal.TRUE::equals);
    Rel rows = new InnerJoins(first.relations(), wanted).build();
    Extension extension = new Extension(rows);
    List<List<Measure>> measures = new ArrayList<>();
    for (Total total : totals) {
      List<Rex> conditions = own.get(measures.size());
      measures.add(
          Lists.map(
              total.measures(),
              measure -> filtered(measure, total.input(), conditions, extension)));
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
    for (Total total : totals) {
      List<Variable> outputs = total.original().outputs();
      replacements.put(
          total.original(),
          new CteScan(cte, plan.outputs().subList(next, next + outputs.size()), outputs));
      next += outputs.size();
    }
  }

  private static Measure filtered(
      Measure measure, AggregateInput input, List<Rex> conditions, Extension extension) {
    Measure fused =
        extension.measure(
            measure.result().fresh(),
            measure.function(),
            input.resolve(measure.arguments()),
            Lists.concat(conditions, input.filterOf(measure)));
    return new Measure(
        fused.result(),
        fused.function(),
        fused.arguments(),
        measure.distinct(),
        fused.filter(),
        List.of());
  }
}
