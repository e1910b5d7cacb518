package dev.tarn.planner.logical;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows by some of the input's columns, and returns those, then the measures, then the number
 * of the grouping set if there are sets. Without measures it is DISTINCT.
 */
public final class Aggregate extends Rel {
  /**
   * GROUPING SETS, ROLLUP or CUBE.
   *
   * @param sets each a subset of the keys; the other keys are NULL in its rows
   * @param number a new BIGINT: the position in {@code sets} of the row's set, from 0
   */
  public record GroupingSets(List<List<Variable>> sets, Variable number) {}

  private final List<Variable> keys;
  private final List<Measure> measures;
  private final @Nullable GroupingSets groupingSets;

  public Aggregate(Rel input, List<Variable> keys, List<Measure> measures) {
    this(input, keys, measures, null);
  }

  public Aggregate(
      Rel input, List<Variable> keys, List<Measure> measures, @Nullable GroupingSets groupingSets) {
    super(
        List.of(input),
        Lists.append(
            Lists.concat(Lists.distinct(keys), Lists.map(measures, Measure::result)),
            groupingSets == null ? null : groupingSets.number()));
    this.keys = Lists.distinct(keys);
    this.measures = measures;
    this.groupingSets = groupingSets;
  }

  public List<Variable> keys() {
    return keys;
  }

  public List<Measure> measures() {
    return measures;
  }

  public @Nullable GroupingSets groupingSets() {
    return groupingSets;
  }

  /** The keys that are in every grouping set. */
  public List<Variable> commonKeys() {
    GroupingSets grouping = groupingSets;
    return grouping == null
        ? keys
        : Lists.filter(keys, key -> Lists.all(grouping.sets(), set -> set.contains(key)));
  }

  /** Whether some grouping set has no key, and so gives a row even for an empty input. */
  public boolean hasTotal() {
    return groupingSets == null ? keys.isEmpty() : Lists.any(groupingSets.sets(), List::isEmpty);
  }

  @Override
  public List<Rex> expressions() {
    List<Rex> read = new ArrayList<>(keys);
    measures.forEach(measure -> read.addAll(measure.expressions()));
    return read;
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new Aggregate(
        inputs.getFirst(),
        rewriter.variables(keys),
        Lists.map(measures, measure -> measure.rewrite(rewriter)),
        groupingSets == null
            ? null
            : new GroupingSets(
                Lists.map(groupingSets.sets(), rewriter::variables),
                rewriter.variable(groupingSets.number())));
  }
}
