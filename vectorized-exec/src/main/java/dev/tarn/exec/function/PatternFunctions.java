package dev.tarn.exec.function;

import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.string.LikePattern;
import dev.tarn.exec.kernel.string.LikeSelector;
import java.util.List;

/** LIKE and its relatives. */
final class PatternFunctions {
  private PatternFunctions() {}

  static void define(Library library) {
    library
        .define(
            "like ~~(VARCHAR text, VARCHAR pattern, VARCHAR escape?) -> BOOLEAN",
            "`LIKE`: `%` matches any text, and `_` one character. The escape is a backslash by default.")
        .safeIf(PatternFunctions::isSoundPattern)
        .kernel(frame -> new LikeSelector(LikePattern::parse, frame.memory()));
    library
        .define(
            "ilike ~~*(VARCHAR text, VARCHAR pattern, VARCHAR escape?) -> BOOLEAN",
            "`ILIKE`: `LIKE` in any letter case.")
        .safeIf(PatternFunctions::isSoundPattern)
        .kernel(LikeSelector::ignoringCase);
    defineSearch(
        library, "starts_with prefix ^@", "Whether the text starts with the part.", false, true);
    defineSearch(library, "ends_with suffix", "Whether the text ends with the part.", true, false);
    defineSearch(library, "contains", "Whether the part occurs in the text.", true, true);
  }

  private static boolean isSoundPattern(List<Argument> arguments, Type result) {
    return arguments.size() == 2
        && arguments.get(1).literal() instanceof String pattern
        && !pattern.endsWith("\\");
  }

  private static void defineSearch(
      Library library, String names, String description, boolean before, boolean after) {
    library
        .define(names + "(VARCHAR text, VARCHAR part) -> BOOLEAN", description)
        .safe()
        .kernel(
            frame ->
                new LikeSelector(
                    (part, _) -> LikePattern.around(part, before, after), frame.memory()));
  }
}
