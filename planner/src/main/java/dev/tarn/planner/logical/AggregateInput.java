package dev.tarn.planner.logical;

import java.util.List;
import java.util.Map;

/**
 * What an aggregate reads, seen through the projection that computes its keys and arguments.
 *
 * @param rows the projection's input, or the aggregate's own if it has no projection
 */
public record AggregateInput(Rel rows, Map<Variable, Rex> definitions) {
  /** The input of an aggregate. A projection that is not deterministic stays part of the rows. */
  public static AggregateInput of(Aggregate aggregate) {
    return aggregate.input() instanceof Project project
            && Lists.all(project.expressions(), Rexes::isDeterministic)
        ? new AggregateInput(project.input(), project.definitions())
        : new AggregateInput(aggregate.input(), Map.of());
  }

  /** Keys or arguments of the aggregate, as expressions over {@link #rows()}. */
  public List<Rex> resolve(List<? extends Rex> expressions) {
    return Lists.map(expressions, each -> each.replace(definitions));
  }

  /** The condition of a measure's FILTER, as a list of at most one expression. */
  public List<Rex> filterOf(Measure measure) {
    return resolve(Lists.<Variable>append(List.of(), measure.filter()));
  }
}
