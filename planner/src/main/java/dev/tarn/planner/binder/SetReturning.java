package dev.tarn.planner.binder;

import dev.tarn.api.SqlState;
import dev.tarn.api.type.ListType;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.parser.ExpressionSyntax.Invocation;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlNode;

/** The set-returning calls in one select list. As in PostgreSQL, they run side by side. */
final class SetReturning {
  private final SequencedMap<Generator, Variable> values = new LinkedHashMap<>();

  /**
   * Whether a call returns rows. A series gives DuckDB's list instead if it is a {@code range}, or
   * stands where rows cannot be returned.
   */
  static boolean isCalled(Invocation call, Scope scope) {
    return switch (call.name()) {
      case "range" -> false;
      case "generate_series" -> scope.clause().allowsSetReturning();
      default -> Generators.NAMES.contains(call.name());
    };
  }

  static Rex bind(Invocation call, SqlNode node, Scope scope) {
    if (!scope.clause().allowsSetReturning()) {
      throw scope.clause().refuse(SqlState.NOT_SUPPORTED, call.name(), node);
    }
    List<Generator> generators = Generators.bind(call.name(), call.arguments(), node, scope);
    Functions.checkArgumentCount(call.name(), generators.size(), 1, 1, node);
    return scope.requireBlock().setReturning.add(call.name(), generators.getFirst());
  }

  /** Unnests a value for as long as it is a list. */
  static Rex innermost(Rex value, Scope scope) {
    return value.type() instanceof ListType
        ? innermost(
            scope.requireBlock().setReturning.add("unnest", new Generator.Elements(value)), scope)
        : value;
  }

  private Rex add(String name, Generator generator) {
    return generator.result(
        values.computeIfAbsent(generator, _ -> new Variable(name, generator.type())));
  }

  List<Rex> inputs() {
    return values.keySet().stream().flatMap(each -> each.arguments().stream()).toList();
  }

  /** The variables that some expressions read, themselves or through the calls in them. */
  Set<Variable> reads(Collection<Rex> expressions) {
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

  /** Adds only the calls that the keys of groups need, which run before the grouping. */
  Rel buildForKeys(Rel input, Collection<Rex> keys) {
    Set<Variable> read = reads(keys);
    Map<Generator, Variable> early = new LinkedHashMap<>(values);
    early.values().retainAll(read);
    values.values().removeAll(read);
    return build(input, early, UnaryOperator.identity());
  }

  Rel build(Rel input, UnaryOperator<Rex> lift) {
    return build(input, new LinkedHashMap<>(values), lift);
  }

  /** Adds calls to a plan. One that reads another's value runs after it. */
  private static Rel build(Rel input, Map<Generator, Variable> pending, UnaryOperator<Rex> lift) {
    Rel plan = input;
    while (!pending.isEmpty()) {
      Set<Variable> unknown = Set.copyOf(pending.values());
      List<Generator> ready =
          Lists.filter(
              pending.keySet(),
              each -> Collections.disjoint(unknown, Rexes.variables(each.arguments())));
      List<Variable> added = Lists.map(ready, each -> Objects.requireNonNull(pending.remove(each)));
      plan = Generators.build(plan, ready, added, null, lift);
    }
    return plan;
  }
}
