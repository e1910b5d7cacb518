package dev.tarn.engine.memory;

import dev.tarn.exec.function.FunctionDoc;
import dev.tarn.exec.function.FunctionRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Calls of the built-in functions on values of some megabytes. */
final class HugeValues {

  static final String TABLE =
      """
      CREATE TABLE huge AS SELECT 1::BIGINT AS x, repeat('a é', 600000) AS words, \
      repeat('%a_', 800000) AS pattern, '$' || repeat('.a', 1200000) AS path, \
      '[' || repeat('1,', 1200000) || '1]' AS items, repeat('7', 2400000) AS digits, \
      '"' || repeat('a', 2400000) || '"' AS quoted, range(1200000) AS numbers, \
      string_split(repeat('a,', 1200000), ',') AS texts""";

  private static final List<String> TEXTS = List.of("words", "pattern", "path", "items", "digits");
  private static final List<String> LISTS = List.of("numbers", "texts", "[words]");

  private HugeValues() {}

  /** Every overload, with each kind of huge value in each place that takes one. */
  static List<String> everyCall() {
    List<String> calls = new ArrayList<>();
    for (FunctionDoc function : FunctionRegistry.reference()) {
      String signature = function.signature();
      List<String> types =
          Pattern.compile("[(,] ?([A-Z_\\[\\]]+) ")
              .matcher(signature.substring(signature.indexOf('(')))
              .results()
              .map(found -> found.group(1))
              .toList();
      for (int place = 0; place < types.size(); place++) {
        for (String value : huge(types.get(place))) {
          List<String> arguments = new ArrayList<>(types.stream().map(HugeValues::small).toList());
          arguments.set(place, value);
          calls.add(
              "\"%s\"(%s)".formatted(function.names().getFirst(), String.join(", ", arguments)));
        }
      }
    }
    for (String value : Stream.of(TEXTS, LISTS, huge("JSON")).flatMap(List::stream).toList()) {
      for (String type :
          List.of(
              "VARCHAR",
              "JSON",
              "BLOB",
              "DOUBLE",
              "REAL",
              "DECIMAL",
              "TIMESTAMPTZ",
              "INTERVAL",
              "INT[]",
              "VARCHAR[]",
              "STRUCT(a INT)")) {
        calls.add("TRY_CAST(%s AS %s)".formatted(value, type));
      }
    }
    return calls.stream().map(HugeValues::query).toList();
  }

  static String query(String expression) {
    return "SELECT " + expression + " FROM huge";
  }

  private static List<String> huge(String type) {
    return switch (type) {
      case "VARCHAR" -> TEXTS;
      case "JSON" -> List.of("items::JSON", "quoted::JSON");
      case "BINARY" -> List.of("encode(words)");
      case "LIST", "T[]", "AS_TEXT[]" -> LISTS;
      case "VARCHAR[]" -> List.of("texts", "[words]");
      case "ANY", "AS_TEXT", "T" -> List.of("words", "numbers", "[words]");
      default -> List.of();
    };
  }

  private static String small(String type) {
    return switch (type) {
      case "VARCHAR", "AS_TEXT", "ANY" -> "'{}'";
      case "JSON" -> "'[1]'::JSON";
      case "BINARY" -> "encode('a')";
      case "LIST", "T[]" -> "[NULL]";
      case "VARCHAR[]", "AS_TEXT[]" -> "['a']";
      case "T" -> "NULL";
      case "BOOLEAN" -> "true";
      case "MAP" -> "map(['a'], [1])";
      case "STRUCT" -> "{'a': 1}";
      case "INTERVAL" -> "INTERVAL 1 DAY";
      case "TIME" -> "TIME '01:00'";
      case "DATE", "TIMESTAMP", "TIMESTAMPTZ" -> "'2024-01-01'::" + type;
      default -> "x::" + type;
    };
  }
}
