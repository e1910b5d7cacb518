package dev.tarn.exec.function;

import java.util.List;

/**
 * A line of the function reference.
 *
 * @param names the name, and then its aliases
 * @param signature as a user would write it, such as {@code left(VARCHAR text, BIGINT count) ->
 *     VARCHAR}
 */
public record FunctionDoc(
    String category, List<String> names, String signature, String description) {}
