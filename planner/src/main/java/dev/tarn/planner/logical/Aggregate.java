package dev.tarn.planner.logical;

import java.util.ArrayList;
import java.util.List;

/**
 * Groups rows by some of the input's columns, and returns those and then the measures. Without
 * measures it is DISTINCT.
 */
public final class Aggregate extends Rel {
  private final List<Variable> keys;
  private final List<Measure> measures;
  private final List<List<Variable>> groupingSets;

  public Aggregate(Rel input, List<Variable> keys, List<Measure> measures) {
    this(input, keys, measures, List.of());
  }

  /**
   * An aggregate.
   *
   * @param groupingSets empty for a plain GROUP BY. Each is a subset of the keys, and the other
   *     keys are NULL in its rows.
   */
  public Aggregate(
      Rel input, List<Variable> keys, List<Measure> measures, List<List<Variable>> groupingSets) {
    super(List.of(input), Lists.concat(Lists.distinct(keys), Lists.map(measures, Measure::result)));
    this.keys = outputs().subList(0, outputs().size() - measures.size());
    this.measures = measures;
    this.groupingSets = groupingSets;
  }

  public List<Variable> keys() {
    return keys;
  }

  public List<Measure> measures() {
    return measures;
  }

  public List<List<Variable>> groupingSets() {
    return groupingSets;
  }

  /** The keys that are in every grouping set. */
  public List<Variable> commonKeys() {
    return Lists.filter(keys, key -> Lists.all(groupingSets, set -> set.contains(key)));
  }

  /** Whether some grouping set has no key, and so gives a row even for an empty input. */
  public boolean hasTotal() {
    return keys.isEmpty() || Lists.any(groupingSets, List::isEmpty);
  }

  /** Whether there is exactly one row, whatever the input. */
  public boolean isScalar() {
    return keys.isEmpty() && groupingSets.size() <= 1;
  }

  /**
   * Returns an aggregate of another input that has this one's keys and {@code moreKeys}, which are
   * added to every grouping set.
   */
  public Aggregate within(List<Variable> moreKeys, Rel newInput, List<Measure> newMeasures) {
    return new Aggregate(
        newInput,
        Lists.concat(keys, moreKeys),
        newMeasures,
        Lists.map(groupingSets, set -> Lists.distinct(Lists.concat(set, moreKeys))));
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
        Lists.map(groupingSets, rewriter::variables));
  }
}
