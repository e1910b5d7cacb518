package dev.tarn.exec.function;

import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.string.LikePattern;
import dev.tarn.exec.kernel.string.LikeSelector;
import java.util.List;

/** LIKE and its relatives. */
final class PatternFunctions {
  private PatternFunctions() {}

  static void define(FunctionSection section) {
    section
        .define(
            "like ~~(VARCHAR text, VARCHAR pattern, VARCHAR escape?) -> BOOLEAN",
            "`LIKE`: `%` matches any text, and `_` one character. The escape is a backslash by default.")
        .safeIf(PatternFunctions::isSoundPattern)
        .kernel(context -> new LikeSelector(LikePattern::parse, context.memory()));
    section
        .define(
            "ilike ~~*(VARCHAR text, VARCHAR pattern, VARCHAR escape?) -> BOOLEAN",
            "`ILIKE`: `LIKE` in any letter case.")
        .safeIf(PatternFunctions::isSoundPattern)
        .kernel(LikeSelector::ignoringCase);
    defineSearch(
        section, "starts_with prefix ^@", "Whether the text starts with the part.", false, true);
    defineSearch(section, "ends_with suffix", "Whether the text ends with the part.", true, false);
    defineSearch(section, "contains", "Whether the part occurs in the text.", true, true);
  }

  private static boolean isSoundPattern(List<Argument> arguments, Type result) {
    return arguments.size() == 2
        && arguments.get(1).literal() instanceof String pattern
        && !pattern.endsWith("\\");
  }

  private static void defineSearch(
      FunctionSection section, String names, String description, boolean before, boolean after) {
    section
        .define(names + "(VARCHAR text, VARCHAR part) -> BOOLEAN", description)
        .safe()
        .kernel(
            context ->
                new LikeSelector(
                    (part, _) -> LikePattern.around(part, before, after), context.memory()));
  }
}
