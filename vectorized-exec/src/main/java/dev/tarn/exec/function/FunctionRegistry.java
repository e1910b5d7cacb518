package dev.tarn.exec.function;

import dev.tarn.api.TarnException;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** All scalar functions and operators, by name in any letter case. */
@SuppressWarnings("DoNotCallSuggester")
public final class FunctionRegistry {
  private FunctionRegistry() {}

  /** The overload that needs the least conversion, or an error that lists the candidates. */
  public static Signature resolve(String name, List<Argument> arguments) {
    throw TarnException.unsupported(name);
  }

  public static boolean contains(String name) {
    return names().contains(name.toLowerCase(Locale.ROOT));
  }

  public static Set<String> names() {
    return Set.of();
  }
}
