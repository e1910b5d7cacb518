package dev.tarn.planner.logical;

import dev.tarn.exec.aggregate.AggregateRegistry;
import dev.tarn.exec.aggregate.AggregateTraits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate or a window function.
 *
 * @param result the new variable that holds the value
 * @param function its name in lower case; {@code count} without arguments counts rows
 * @param arguments outputs of the input or literals, cast to the types that the function takes
 * @param filter the BOOLEAN of FILTER (WHERE ...)
 * @param order the ORDER BY inside the call, or of WITHIN GROUP
 */
public record Measure(
    Variable result,
    String function,
    List<Rex> arguments,
    boolean distinct,
    @Nullable Variable filter,
    List<OrderKey> order) {

  public Measure(Variable result, String function, List<Rex> arguments) {
    this(result, function, arguments, false, null, List.of());
  }

  public Measure withResult(Variable newResult) {
    return new Measure(newResult, function, arguments, distinct, filter, order);
  }

  public Measure withFilter(Variable newFilter) {
    return new Measure(result, function, arguments, distinct, newFilter, order);
  }

  /** Returns what the function's definition lets the optimizer assume about it. */
  public AggregateTraits traits() {
    return AggregateRegistry.traits(function);
  }

  /** Whether this is GROUPING, whose value comes from the grouping set and not from the rows. */
  public boolean isGrouping() {
    return function.equals("grouping");
  }

  /** Returns all that the call reads: its arguments, its sort keys and its filter. */
  public List<Rex> expressions() {
    return Lists.concat(arguments, Lists.append(OrderKey.variables(order), filter));
  }

  public Measure rewrite(Rewriter rewriter) {
    return new Measure(
        rewriter.variable(result),
        function,
        Lists.map(
            arguments,
            argument -> argument instanceof Variable read ? rewriter.variable(read) : argument),
        distinct,
        rewriter.optional(filter),
        rewriter.order(order));
  }
}
