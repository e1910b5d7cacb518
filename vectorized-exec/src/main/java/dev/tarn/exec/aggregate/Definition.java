package dev.tarn.exec.aggregate;

import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.function.TypeRules;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Defines one aggregate function: its names, its documentation, its implementations and its traits.
 *
 * @param names the name, and then its aliases, between spaces
 * @param signature the arguments and the result, as the reference shows them after the name
 * @param traits what the optimizer may assume about the function
 */
record Definition(
    String names,
    String signature,
    String description,
    Overloads overloads,
    AggregateTraits traits) {
  /** Defines a function about which the optimizer assumes nothing. */
  Definition(String names, String signature, String description, Overloads overloads) {
    this(names, signature, description, overloads, AggregateTraits.UNKNOWN);
  }

  /** Chooses the implementation for some argument types. */
  interface Overloads {
    /** Null if the function does not take such arguments. */
    @Nullable Implementation choose(List<Type> arguments);
  }

  /** The overloads of a function with one argument. */
  static Overloads unary(Function<Type, @Nullable Implementation> choose) {
    return arguments -> arguments.size() == 1 ? choose.apply(arguments.getFirst()) : null;
  }

  /** Whether a type converts to DOUBLE without a written cast. */
  static boolean isNumber(Type type) {
    return type == ScalarType.NULL || TypeRules.isNumeric(type);
  }

  Definition withTraits(AggregateTraits declared) {
    return new Definition(names, signature, description, overloads, declared);
  }

  List<String> allNames() {
    return List.of(names.split(" "));
  }

  String name() {
    return allNames().getFirst();
  }
}
