package dev.tarn.exec.aggregate.state;

import dev.tarn.api.JavaTypes;
import dev.tarn.api.TarnException;
import dev.tarn.api.UserFunction;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.function.UserCalls;
import java.util.Objects;
import java.util.stream.IntStream;

/** An application's aggregate that runs a collector over each group's values. */
public final class UserCollector<A> extends Holistic {
  private final UserFunction.Collecting<A> function;

  public UserCollector(UserFunction.Collecting<A> function) {
    super(function.parameters(), StateKind.ALL_ARGUMENTS, function.result());
    this.function = function;
  }

  @Override
  @SuppressWarnings("unchecked") // The argument was converted to that class.
  GroupReader open(
      CollectedRows rows, States states, AggregateWorkspace workspace, Allocator memory) {
    JavaTypes.Converter read =
        JavaTypes.fromSql(function.parameters().getFirst(), function.parameterClass());
    JavaTypes.Converter write = JavaTypes.toSql(function.resultClass(), function.result());
    return (group, results) ->
        UserCalls.guard(
            function,
            () ->
                Values.append(
                    results,
                    write.convert(
                        IntStream.range(rows.start(group), rows.end(group))
                            .mapToObj(
                                row -> {
                                  TarnException.throwIfInterrupted();
                                  return (A)
                                      Objects.requireNonNull(
                                          read.convert(Values.get(rows.column(0), row)));
                                })
                            .collect(function.collector()))));
  }
}
