package dev.tarn.exec.function;

import dev.tarn.api.type.Type;
import java.util.List;

/**
 * The overload that a call resolved to.
 *
 * @param name the function's first name, whichever alias the call used
 * @param parameters the types to cast the arguments to
 */
public record Signature(String name, List<Type> parameters, Type result) {
  Signature returning(Type otherResult) {
    return new Signature(name, parameters, otherResult);
  }

  Signature taking(Type... otherParameters) {
    return new Signature(name, List.of(otherParameters), result);
  }
}
