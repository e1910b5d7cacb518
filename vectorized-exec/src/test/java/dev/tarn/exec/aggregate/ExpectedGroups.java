package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Values;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What an aggregate operator should give, computed in the plainest way. */
final class ExpectedGroups {
  private ExpectedGroups() {}

  static List<List<@Nullable Object>> of(HashAggregate plan, List<List<@Nullable Object>> input) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (List<Integer> set : plan.groupingSets()) {
      Map<List<@Nullable Object>, List<List<@Nullable Object>>> groups =
          new TreeMap<>(Values::compare);
      if (set.isEmpty()) {
        groups.put(key(plan, set, List.of()), new ArrayList<>());
      }
      input.forEach(
          row -> groups.computeIfAbsent(key(plan, set, row), _ -> new ArrayList<>()).add(row));
      groups.forEach(
          (key, members) -> {
            List<@Nullable Object> row = new ArrayList<>(key);
            plan.calls().forEach(call -> row.add(result(call, set, members)));
            rows.add(row);
          });
    }
    return rows;
  }

  private static List<@Nullable Object> key(
      HashAggregate plan, List<Integer> set, List<@Nullable Object> row) {
    List<@Nullable Object> key = new ArrayList<>();
    plan.keys().forEach(column -> key.add(set.contains(column) ? row.get(column) : null));
    return key;
  }

  private static @Nullable Object result(
      AggregateCall call, List<Integer> set, List<List<@Nullable Object>> members) {
    List<@Nullable Object> all = arguments(call, members);
    List<Object> sorted = all.stream().filter(Objects::nonNull).sorted(Values::compare).toList();
    String name = call.function().name();
    if (name.equals("grouping")) {
      return set.contains(call.arguments().getFirst()) ? 0L : 1L;
    }
    if (name.equals("count")) {
      return (long) sorted.size();
    }
    if (name.equals("array_agg") || name.equals("last")) {
      return all.isEmpty() ? null : name.equals("last") ? all.getLast() : all;
    }
    if (sorted.isEmpty()) {
      return null;
    }
    return switch (name) {
      case "min" -> sorted.getFirst();
      case "max" -> sorted.getLast();
      case "median" -> sorted.get((sorted.size() - 1) / 2);
      case "sum" -> sum(sorted, call.function().resultType());
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static List<@Nullable Object> arguments(
      AggregateCall call, List<List<@Nullable Object>> members) {
    List<List<@Nullable Object>> rows = new ArrayList<>(members);
    rows.removeIf(
        row ->
            call.filter() != AggregateCall.NO_FILTER
                && !Boolean.TRUE.equals(row.get(call.filter())));
    for (AggregateCall.Order key : call.order()) {
      int sign = key.descending() ? -1 : 1;
      rows.sort(
          (left, right) -> sign * Values.compare(left.get(key.column()), right.get(key.column())));
    }
    Set<@Nullable Object> seen = new TreeSet<>(Values::compare);
    List<@Nullable Object> values = new ArrayList<>();
    for (List<@Nullable Object> row : rows) {
      Object value = call.arguments().isEmpty() ? "a row" : row.get(call.arguments().getFirst());
      if (!call.distinct() || seen.add(value)) {
        values.add(value);
      }
    }
    return values;
  }

  private static Object sum(List<Object> values, Type type) {
    BigDecimal sum =
        values.stream()
            .map(value -> new BigDecimal(value.toString()))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    if (type == ScalarType.BIGINT) {
      return sum.longValueExact();
    }
    return type == ScalarType.HUGEINT ? sum.toBigIntegerExact() : sum;
  }
}
