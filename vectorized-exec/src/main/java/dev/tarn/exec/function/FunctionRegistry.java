package dev.tarn.exec.function;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** All scalar functions and operators, by name in any letter case. */
public final class FunctionRegistry {
  private static final List<Definition> DEFINITIONS = new ArrayList<>();
  private static final Map<String, List<Definition>> BY_NAME = new HashMap<>();

  static {
    ComparisonFunctions.define(new Library("Comparison and logic", DEFINITIONS));
    ArithmeticOperators.define(new Library("Arithmetic", DEFINITIONS));
    MathFunctions.define(new Library("Mathematics", DEFINITIONS));
    DegreeFunctions.define(new Library("Mathematics", DEFINITIONS));
    UnsignedFunctions.define(new Library("Mathematics", DEFINITIONS));
    StringFunctions.define(new Library("Text", DEFINITIONS));
    SimilarityFunctions.define(new Library("Text", DEFINITIONS));
    PatternFunctions.define(new Library("Pattern matching", DEFINITIONS));
    RegexFunctions.define(new Library("Regular expressions", DEFINITIONS));
    EncodingFunctions.define(new Library("Encodings and digests", DEFINITIONS));
    DateOperators.define(new Library("Date and time arithmetic", DEFINITIONS));
    DateFunctions.define(new Library("Parts of dates and times", DEFINITIONS));
    DateConstructors.define(new Library("Making dates and times", DEFINITIONS));
    FormatFunctions.define(new Library("Formatting", DEFINITIONS));
    ListFunctions.define(new Library("Making lists", DEFINITIONS));
    ListQueries.define(new Library("Looking into lists", DEFINITIONS));
    StructFunctions.define(new Library("Structs and maps", DEFINITIONS));
    JsonFunctions.define(new Library("JSON", DEFINITIONS));
    JsonEdits.define(new Library("JSON", DEFINITIONS));
    for (Definition definition : DEFINITIONS) {
      for (String name : definition.doc().names()) {
        BY_NAME.computeIfAbsent(name, _ -> new ArrayList<>()).add(definition);
      }
    }
  }

  private record Choice(Definition definition, SignaturePattern.Match match) {}

  private FunctionRegistry() {}

  /** The overload that needs the least conversion, or an error that lists the candidates. */
  public static Signature resolve(String name, List<Argument> arguments) {
    Choice choice = choose(name, arguments);
    return choice.definition.refine(choice.match.signature(), arguments);
  }

  /** The definition of a call whose arguments have the types of its resolved signature. */
  public static Definition definition(String name, List<Type> types) {
    if (!contains(name)) {
      return InternalFunctions.find(name).orElseGet(() -> UserCalls.definition(name));
    }
    return choose(name, types.stream().map(Argument::of).toList()).definition;
  }

  /** Whether two calls of a function with the same arguments may differ. */
  public static boolean isRandom(String name) {
    List<Definition> overloads = BY_NAME.get(name);
    return overloads != null && !overloads.getFirst().isDeterministic();
  }

  public static boolean contains(String name) {
    return BY_NAME.containsKey(name.toLowerCase(Locale.ROOT));
  }

  public static Set<String> names() {
    return Collections.unmodifiableSet(BY_NAME.keySet());
  }

  /** A line for each overload, by section. */
  public static List<FunctionDoc> reference() {
    return DEFINITIONS.stream().map(Definition::doc).toList();
  }

  private static Choice choose(String name, List<Argument> arguments) {
    List<Definition> candidates = BY_NAME.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
    Choice best = null;
    for (Definition candidate : candidates) {
      SignaturePattern.Match match = candidate.pattern().match(arguments);
      if (match != null && match.cost() == 0) {
        return new Choice(candidate, match);
      }
      if (match != null && (best == null || match.cost() < best.match.cost())) {
        best = new Choice(candidate, match);
      }
    }
    if (best == null) {
      throw noMatch(name, arguments, candidates);
    }
    return best;
  }

  private static TarnException noMatch(
      String name, List<Argument> arguments, List<Definition> candidates) {
    StringBuilder message = new StringBuilder("There is no ");
    message
        .append(name.isEmpty() || Character.isLetter(name.charAt(0)) ? "function " : "operator ")
        .append(name);
    message.append(
        arguments.stream()
            .map(argument -> argument.type().toString())
            .collect(Collectors.joining(", ", "(", ")")));
    message.append(candidates.isEmpty() ? "" : ". Add a cast to fit one of these:");
    candidates.forEach(candidate -> message.append("\n  ").append(candidate.doc().signature()));
    return new TarnException(SqlState.UNDEFINED_FUNCTION, message.toString());
  }
}
