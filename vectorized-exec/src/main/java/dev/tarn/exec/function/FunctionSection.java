package dev.tarn.exec.function;

import java.util.List;

/** Collects the definitions of one section of the function reference. */
record FunctionSection(String category, List<ScalarDefinition> definitions) {
  /**
   * Adds an overload, whose kernel the caller then sets. Of overloads that fit a call equally well,
   * the first defined wins.
   *
   * @param signature such as {@code "lpad alias(VARCHAR text, BIGINT width, VARCHAR fill?) ->
   *     VARCHAR"}, in the notation of {@link SignaturePattern}
   */
  ScalarDefinition define(String signature, String description) {
    int open = signature.indexOf('(');
    List<String> names = List.of(signature.substring(0, open).split(" "));
    String rest = signature.substring(open);
    ScalarDefinition definition =
        new ScalarDefinition(
            new FunctionDoc(category, names, names.getFirst() + rest, description),
            new SignaturePattern(names.getFirst(), rest));
    definitions.add(definition);
    return definition;
  }
}
