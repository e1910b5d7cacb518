package dev.tarn.exec.aggregate;

import dev.tarn.api.TarnException;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Set;

/** Finds aggregate functions by their lower-case names. */
public final class AggregateRegistry {
  private AggregateRegistry() {}

  /** All names, aliases included. */
  public static Set<String> names() {
    return Set.of("count", "sum", "avg", "min", "max", "grouping");
  }

  /** The function for these argument types. {@code count(*)} has none. */
  public static AggregateFunction resolve(String name, List<Type> arguments) {
    Type result =
        switch (name) {
          case "count", "grouping" -> ScalarType.BIGINT;
          case "avg" -> ScalarType.DOUBLE;
          case "min", "max" -> arguments.getFirst();
          case "sum" ->
              switch (arguments.getFirst()) {
                case DecimalType decimal -> new DecimalType(38, decimal.scale());
                case ScalarType.BIGINT, ScalarType.HUGEINT -> ScalarType.HUGEINT;
                case ScalarType.REAL, ScalarType.DOUBLE -> ScalarType.DOUBLE;
                default -> ScalarType.BIGINT;
              };
          default -> throw TarnException.unsupported("The aggregate " + name);
        };
    return new AggregateFunction(name, arguments, result);
  }
}
