package dev.tarn.exec.aggregate;

import dev.tarn.api.UserFunction;
import dev.tarn.api.type.Type;
import dev.tarn.exec.aggregate.state.UserCollector;
import dev.tarn.exec.aggregate.state.UserFold;
import java.util.List;
import java.util.Map;

/** Adapts the aggregates that an application has registered to {@link AggregateFunction}. */
public final class UserAggregates {
  private UserAggregates() {}

  /** The application's aggregate of this name, or else the built-in one. */
  public static AggregateFunction resolve(
      String name, List<Type> arguments, Map<String, UserFunction> functions) {
    return switch (functions.get(name)) {
      case UserFunction.Reducing<?, ?> function -> {
        UserFold<?, ?> fold = new UserFold<>(function);
        yield new AggregateFunction(
            name,
            new Implementation(
                function.parameters(), function.result(), fold.kind(), fold::finisher));
      }
      case UserFunction.Collecting<?> function ->
          new AggregateFunction(
              name, Implementation.of(function.parameters(), new UserCollector<>(function)));
      case null, default -> AggregateRegistry.resolve(name, arguments);
    };
  }
}
