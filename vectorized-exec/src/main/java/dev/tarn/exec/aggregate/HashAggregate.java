package dev.tarn.exec.aggregate;

import dev.tarn.api.type.Type;
import dev.tarn.exec.runtime.OneInputOperator;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import java.util.List;
import java.util.stream.Stream;

/**
 * GROUP BY. The output is the keys, then the calls, in no order.
 *
 * @param keys different columns of the input
 * @param groupingSets for each set, the columns among {@code keys} that it groups by; the other
 *     keys are NULL in its rows. A set may repeat. An empty set has a row even if the input has
 *     none.
 */
public record HashAggregate(
    Operator input, List<Integer> keys, List<List<Integer>> groupingSets, List<AggregateCall> calls)
    implements OneInputOperator {

  /** A plain GROUP BY, or with no keys the aggregates of the whole input. */
  public HashAggregate(Operator input, List<Integer> keys, List<AggregateCall> calls) {
    this(input, keys, List.of(keys), calls);
  }

  @Override
  public List<Type> types() {
    return Stream.concat(
            keys.stream().map(input.types()::get),
            calls.stream().map(call -> call.function().resultType()))
        .toList();
  }

  @Override
  public String name() {
    return "Aggregate";
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    new AggregateRun(this, context).run(output);
  }
}
