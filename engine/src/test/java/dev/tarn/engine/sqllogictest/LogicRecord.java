package dev.tarn.engine.sqllogictest;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A statement or a query in one of SQLite's test files.
 *
 * @param header the words of its first line, such as {@code query IIR rowsort}
 * @param expected SQLite's values, one a line, or their hash
 */
record LogicRecord(List<String> header, String sql, List<String> expected) {
  /** The records that apply to PostgreSQL, without definitions of indexes and keys. */
  static List<LogicRecord> parse(String text) {
    List<LogicRecord> records = new ArrayList<>();
    for (String block : text.replace("\r", "").split("\n\n", -1)) {
      List<String> lines =
          new ArrayList<>(block.strip().lines().filter(line -> !line.startsWith("#")).toList());
      if (!takeConditions(lines) || lines.isEmpty()) {
        continue;
      }
      List<String> header = List.of(lines.getFirst().split(" "));
      if (header.getFirst().equals("halt")) {
        break;
      }
      int end = lines.contains("----") ? lines.indexOf("----") : lines.size();
      String sql = String.join("\n", lines.subList(1, end));
      List<String> expected = lines.subList(Math.min(end + 1, lines.size()), lines.size());
      if (header.getFirst().equals("query")) {
        records.add(new LogicRecord(header, sql, expected));
      } else if (header.equals(List.of("statement", "ok"))
          && !sql.matches("(?s)(CREATE|DROP)( UNIQUE)? INDEX.*")) {
        records.add(
            new LogicRecord(header, sql.replaceAll(" (PRIMARY KEY|UNIQUE)\\b", ""), expected));
      }
    }
    return records;
  }

  /** Removes the leading conditions, and says whether PostgreSQL meets them. */
  private static boolean takeConditions(List<String> lines) {
    while (!lines.isEmpty()
        && (lines.getFirst().startsWith("skipif ") || lines.getFirst().startsWith("onlyif "))) {
      String condition = lines.removeFirst();
      if (condition.startsWith("skipif")
          == condition.startsWith("postgresql", "skipif ".length())) {
        return false;
      }
    }
    return true;
  }

  boolean isQuery() {
    return header.getFirst().equals("query");
  }

  /** Whether these rows, as {@code Answer} holds them, are SQLite's. */
  boolean isMetBy(List<List<Object>> rows) throws NoSuchAlgorithmException {
    Stream<String[]> texts = rows.stream().map(this::render);
    Stream<String> cells =
        (header.contains("rowsort") ? texts.sorted(Arrays::compare) : texts)
            .flatMap(Arrays::stream);
    List<String> values = (header.contains("valuesort") ? cells.sorted() : cells).toList();
    MessageDigest digest = MessageDigest.getInstance("MD5");
    values.forEach(value -> digest.update((value + "\n").getBytes(StandardCharsets.UTF_8)));
    String hash = values.size() + " values hashing to " + HexFormat.of().formatHex(digest.digest());
    return expected.equals(values) || expected.equals(List.of(hash));
  }

  private String[] render(List<Object> row) {
    String[] texts = new String[row.size()];
    Arrays.setAll(
        texts,
        i ->
            render(row.get(i), header.get(1).startsWith("R", i), header.get(1).startsWith("I", i)));
    return texts;
  }

  private static String render(Object value, boolean real, boolean integer) {
    return switch (value) {
      case null -> "NULL";
      case Number number when real ->
          String.format(Locale.ROOT, "%.3f", number.doubleValue() + 0.0);
      case Number number when integer -> Long.toString(number.longValue());
      case String flag when integer && flag.matches("true|false") ->
          flag.equals("true") ? "1" : "0";
      default -> value.toString().isEmpty() ? "(empty)" : value.toString();
    };
  }
}
