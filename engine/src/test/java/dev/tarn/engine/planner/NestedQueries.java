package dev.tarn.engine.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Random queries that nest joins, aggregates, windows, set operations and correlated subqueries.
 * Every relation has the integer columns a, b and c, and every answer is determined.
 */
final class NestedQueries {
  static final int TABLES = 3;
  private static final List<String> COLUMNS = List.of("a", "b", "c");

  private final Random random;
  private int aliases;

  NestedQueries(long seed) {
    random = new Random(seed);
  }

  /** The statement that creates one of the tables, with many duplicates and NULLs. */
  String table(int number) {
    String rows = repeat(4 + 3 * number, ", ", () -> "(" + repeat(3, ", ", this::cell) + ")");
    return "CREATE TABLE t%d AS SELECT * FROM (VALUES (1, 2, 3), %s) v(a, b, c)"
        .formatted(number, rows);
  }

  private String cell() {
    return chance(5) ? "NULL" : constant();
  }

  String next() {
    aliases = 0;
    return query(List.of(), 1 + random.nextInt(3));
  }

  private String query(List<String> outer, int depth) {
    if (depth > 0 && chance(8)) {
      String operator =
          pick("UNION", "UNION ALL", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL");
      return "(%s) %s (%s)".formatted(query(outer, depth - 1), operator, query(outer, depth - 1));
    }
    if (depth > 0 && chance(12)) {
      String name = alias();
      return "SELECT * FROM (WITH %s AS (%s) SELECT x.a, y.b, y.c FROM %1$s x, %1$s y WHERE x.b = y.a AND %s) %s"
          .formatted(
              name, query(outer, depth - 1), condition(List.of("x.a", "y.c"), outer, 0), alias());
    }
    List<String> own = new ArrayList<>();
    String from = from(own, outer, depth);
    String rest = from + (chance(4) ? "" : " WHERE " + condition(own, outer, depth));
    return switch (random.nextInt(8)) {
      case 0 ->
          "SELECT %s AS a, %s AS b, %s AS c %s GROUP BY 1"
              .formatted(pick(own), measure(own), measure(own), rest);
      case 1 ->
          "SELECT %s AS a, %s AS b, %s AS c %s"
              .formatted(measure(own), measure(own), measure(own), rest);
      case 2 ->
          "SELECT %s AS a, %s AS b, %s OVER (PARTITION BY %1$s ORDER BY %s) AS c %s"
              .formatted(
                  pick(own), pick(own), chance(2) ? "rank()" : measure(own), pick(own), rest);
      default ->
          "SELECT %s%s AS a, %s AS b, %s AS c %s%s"
              .formatted(
                  chance(6) ? "DISTINCT " : "",
                  pick(own),
                  pick(own),
                  value(own, outer, depth),
                  rest,
                  chance(5) ? " ORDER BY 1, 2, 3 LIMIT 2 OFFSET " + random.nextInt(2) : "");
    };
  }

  private String from(List<String> own, List<String> outer, int depth) {
    StringBuilder from = new StringBuilder("FROM " + relation(own, outer, depth));
    for (int joins = 0; joins < 3 && chance(2 + joins); joins++) {
      List<String> left = List.copyOf(own);
      String kind = pick("", "", "", " LEFT", " LEFT", " RIGHT", " FULL");
      List<String> right = new ArrayList<>();
      if (depth > 0 && chance(5) && (kind.isEmpty() || kind.equals(" LEFT"))) {
        String lateral = aliased("(" + query(both(left, outer), depth - 1) + ")", own);
        from.append(kind + " JOIN LATERAL " + lateral + " ON true");
      } else {
        from.append(kind + " JOIN " + relation(right, outer, depth));
        own.addAll(right);
        from.append(" ON " + pick(left) + pick(" = ", " = ", " = ", " < ") + pick(right));
        from.append(
            chance(3) ? " AND " + condition(own, kind.isEmpty() ? outer : List.of(), 0) : "");
      }
    }
    return from.toString();
  }

  private String relation(List<String> own, List<String> outer, int depth) {
    boolean derived = depth > 0 && chance(3);
    return aliased(
        derived ? "(" + query(outer, depth - 1) + ")" : "t" + random.nextInt(TABLES), own);
  }

  private String aliased(String relation, List<String> own) {
    String alias = alias();
    COLUMNS.forEach(column -> own.add(alias + "." + column));
    return relation + " " + alias;
  }

  private String condition(List<String> own, List<String> outer, int depth) {
    return switch (random.nextInt(depth > 0 ? 13 : 9)) {
      case 0, 1 -> "(%s AND %s)".formatted(condition(own, outer, depth), condition(own, outer, 0));
      case 2 -> "(%s OR %s)".formatted(condition(own, outer, 0), condition(own, outer, depth));
      case 3 -> pick(own) + pick(" IS NULL", " IS NOT NULL", " IN (1, 2)", " NOT IN (0, 3)");
      case 4 -> pick(own) + operator() + constant();
      case 5, 6 -> pick(own) + " = " + pick(outer.isEmpty() ? own : outer);
      case 7, 8 -> "(" + value(own, outer, depth) + operator() + value(own, outer, 0) + ")";
      case 9, 10 -> pick("", "NOT ") + "EXISTS (" + query(both(own, outer), depth - 1) + ")";
      default ->
          "%s %s (SELECT %s FROM (%s) %s)"
              .formatted(
                  pick(own),
                  pick("IN", "IN", "NOT IN", "NOT IN", "> ALL", "<= ANY", "<> ANY"),
                  pick(COLUMNS),
                  query(both(own, outer), depth - 1),
                  alias());
    };
  }

  private String value(List<String> own, List<String> outer, int depth) {
    return switch (random.nextInt(depth > 0 ? 8 : 5)) {
      case 0 -> pick(both(own, outer)) + " + " + pick(own);
      case 1 -> "coalesce(" + pick(own) + ", " + constant() + ")";
      case 2, 3, 4 -> pick(both(own, outer));
      case 5 ->
          "CASE WHEN %s THEN 1 WHEN NOT (%1$s) THEN 0 END".formatted(condition(own, outer, depth));
      case 6 ->
          "(SELECT %s FROM (%s) %s)"
              .formatted(measure(COLUMNS), query(both(own, outer), depth - 1), alias());
      default ->
          "(SELECT c FROM (%s) %s ORDER BY 1 LIMIT 1)"
              .formatted(query(both(own, outer), depth - 1), alias());
    };
  }

  private String measure(List<String> own) {
    return chance(4) ? "count(*)" : pick("count", "sum", "min", "max") + "(" + pick(own) + ")";
  }

  private String operator() {
    return pick(" = ", " <> ", " < ", " >= ", " IS NOT DISTINCT FROM ");
  }

  private String constant() {
    return String.valueOf(random.nextInt(4));
  }

  private String alias() {
    return "r" + aliases++;
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> both(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static String repeat(int count, String separator, Supplier<String> item) {
    return Stream.generate(item).limit(count).collect(Collectors.joining(separator));
  }
}
