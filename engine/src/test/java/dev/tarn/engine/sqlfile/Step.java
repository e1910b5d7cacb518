package dev.tarn.engine.sqlfile;

import dev.tarn.engine.Mode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One statement of a test file, and the {@code -- name: value} lines above it.
 * docs/internals/testing.md describes them.
 */
record Step(int line, String sql, Map<String, List<String>> directives) {
  private static final Pattern DIRECTIVE =
      Pattern.compile("-- (fixture|error|row|rows|columns|contains|lacks|duckdb|only|skip): ?(.*)");

  /** A statement ends with the first line that ends in a semicolon. */
  static List<Step> parse(String text) {
    List<Step> steps = new ArrayList<>();
    Map<String, List<String>> directives = new HashMap<>();
    List<String> statement = new ArrayList<>();
    int number = 0;
    for (String line : text.lines().toList()) {
      number++;
      Matcher directive = DIRECTIVE.matcher(line);
      if (statement.isEmpty() && directive.matches()) {
        directives
            .computeIfAbsent(directive.group(1), _ -> new ArrayList<>())
            .add(directive.group(2));
      } else if (!statement.isEmpty() || !(line.isBlank() || line.startsWith("--"))) {
        statement.add(line);
      }
      if (!statement.isEmpty() && line.stripTrailing().endsWith(";")) {
        String sql = String.join("\n", statement).replaceFirst(";\\s*$", "");
        steps.add(new Step(number - statement.size() + 1, sql, directives));
        directives = new HashMap<>();
        statement.clear();
      }
    }
    if (!statement.isEmpty() || !directives.isEmpty()) {
      throw new IllegalArgumentException(
          "The file does not end with a statement and its semicolon");
    }
    return steps;
  }

  List<String> all(String directive) {
    return directives.getOrDefault(directive, List.of());
  }

  Optional<String> get(String directive) {
    return all(directive).stream().findFirst();
  }

  boolean has(String directive) {
    return directives.containsKey(directive);
  }

  boolean listsRows() {
    return has("row") || has("rows");
  }

  boolean inspectsText() {
    return has("contains") || has("lacks");
  }

  boolean runsOnDuckDb() {
    return !(has("error") || listsRows() || inspectsText() || all("only").contains("tarn"));
  }

  /** What a plan says is checked only under the default settings. */
  boolean runsIn(Mode mode) {
    return !all("only").contains("duckdb")
        && (mode == Mode.DEFAULT || !inspectsText())
        && all("skip").stream()
            .flatMap(Pattern.compile("[, ]+")::splitAsStream)
            .noneMatch(name -> Mode.valueOf(name.toUpperCase(Locale.ROOT)) == mode);
  }
}
