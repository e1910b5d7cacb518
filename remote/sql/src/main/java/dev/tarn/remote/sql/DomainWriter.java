package dev.tarn.remote.sql;

import dev.tarn.api.table.Domain;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a condition that all values of a domain pass, and perhaps others. */
record DomainWriter(Dialect dialect, Type type, String column) {
  /** The longest list that every engine takes. */
  private static final int MAX_PORTABLE_LIST = 1000;

  /** The condition, or null if it would let all rows pass or cannot be written. */
  @Nullable String write(Domain domain) {
    try {
      String values = values(domain.ranges());
      return values != null && domain.containsNull()
          ? "(" + values + " OR " + column + " IS NULL)"
          : values;
    } catch (NotSendableException _) {
      return null;
    }
  }

  private @Nullable String values(List<Domain.Range> ranges) {
    if (ranges.isEmpty()) {
      return "(1 = 0)";
    }
    if (Lists.all(ranges, Domain.Range::isSingleValue)
        && (ranges.size() <= MAX_PORTABLE_LIST || dialect.has(Dialect.Feature.EXPRESSIONS))) {
      return "("
          + column
          + " IN ("
          + String.join(", ", Lists.map(ranges, range -> dialect.literal(type, range.low())))
          + "))";
    }
    if (!dialect.computes(type)) {
      return null;
    }
    List<String> bounds = new ArrayList<>();
    addBound(" >= ", ranges.getFirst().low(), bounds);
    addBound(" <= ", ranges.getLast().high(), bounds);
    return bounds.isEmpty() ? null : CommonFunctionsDialect.infix("AND", bounds);
  }

  private void addBound(String operator, @Nullable Object value, List<String> bounds) {
    if (value != null) {
      bounds.add(dialect.ordered(column, type) + operator + dialect.literal(type, value));
    }
  }
}
