package dev.tarn.planner.binder.collector;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Collects the set-returning calls of one SELECT. As in PostgreSQL, they advance together, row by
 * row.
 */
public final class GeneratorCollector {
  private final SequencedMap<Generator, Variable> values = new LinkedHashMap<>();

  public Rex add(String name, Generator generator) {
    return generator.result(
        values.computeIfAbsent(generator, _ -> new Variable(name, generator.type())));
  }

  public List<Rex> inputs() {
    return values.keySet().stream().flatMap(each -> each.arguments().stream()).toList();
  }

  /**
   * Returns the variables that expressions read, either directly or as arguments of the
   * set-returning calls in them.
   */
  public Set<Variable> reads(Collection<Rex> expressions) {
    Set<Variable> read = Rexes.variables(expressions);
    values
        .reversed()
        .forEach(
            (generator, value) -> {
              if (read.contains(value)) {
                read.addAll(Rexes.variables(generator.arguments()));
              }
            });
    return read;
  }

  /** Adds only the calls that the group keys need, because those must run before the aggregate. */
  public Rel buildForKeys(Rel input, Collection<Rex> keys) {
    Set<Variable> read = reads(keys);
    Map<Generator, Variable> early = new LinkedHashMap<>(values);
    early.values().retainAll(read);
    values.values().removeAll(read);
    return build(input, early, UnaryOperator.identity());
  }

  public Rel build(Rel input, UnaryOperator<Rex> rewrite) {
    return build(input, new LinkedHashMap<>(values), rewrite);
  }

  /** Adds calls to a plan. One that reads another's value runs after it. */
  private static Rel build(
      Rel input, Map<Generator, Variable> pending, UnaryOperator<Rex> rewrite) {
    Rel plan = input;
    while (!pending.isEmpty()) {
      Set<Variable> unknown = Set.copyOf(pending.values());
      List<Generator> ready =
          Lists.filter(
              pending.keySet(),
              each -> Collections.disjoint(unknown, Rexes.variables(each.arguments())));
      List<Variable> added = Lists.map(ready, each -> Objects.requireNonNull(pending.remove(each)));
      plan = Generator.build(plan, ready, added, null, rewrite);
    }
    return plan;
  }
}
