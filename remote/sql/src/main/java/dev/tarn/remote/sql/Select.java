package dev.tarn.remote.sql;

import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.OrderKey;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT under construction. Each step changes a copy, because the step may turn out not to be
 * sendable.
 */
public final class Select {
  String from;

  /** Whether {@link #from} is a join. */
  boolean joined;

  /** The SQL of each variable that is in scope. */
  final Map<Variable, String> columns = new LinkedHashMap<>();

  /** The variables that are expressions, and not plain columns of {@link #from}. */
  final Set<Variable> computed = new HashSet<>();

  final List<String> where = new ArrayList<>();

  /** The conditions that must be evaluated before any later condition that can raise an error. */
  final List<String> guards = new ArrayList<>();

  /** Whether a further condition or join would apply too early, and needs a SELECT around this. */
  boolean finished;

  /** The GROUP BY clause, which is empty for one group of all rows, or null without aggregates. */
  @Nullable String grouping;

  List<OrderKey> order = List.of();
  String limit = "";

  /** The definitions of the CTEs that it reads, each after those that it reads itself. */
  final Map<Cte, String> ctes = new LinkedHashMap<>();

  final Set<String> sources = new LinkedHashSet<>();

  Select(String from) {
    this.from = from;
  }

  /** The names of the tables that it reads. */
  public Set<String> sources() {
    return Collections.unmodifiableSet(sources);
  }

  public Set<Cte> ctes() {
    return Collections.unmodifiableSet(ctes.keySet());
  }

  Select copy() {
    Select copy = new Select(from);
    copy.joined = joined;
    copy.columns.putAll(columns);
    copy.computed.addAll(computed);
    copy.where.addAll(where);
    copy.guards.addAll(guards);
    copy.finished = finished;
    copy.grouping = grouping;
    copy.order = order;
    copy.limit = limit;
    copy.reads(this);
    return copy;
  }

  /** Notes that this one contains another. */
  void reads(Select other) {
    ctes.putAll(other.ctes);
    sources.addAll(other.sources);
  }

  String column(Variable variable) {
    return Objects.requireNonNull(
        columns.get(variable), () -> "No input has the column " + variable);
  }

  void compute(Variable variable, String sql) {
    columns.put(variable, sql);
    computed.add(variable);
  }

  /** The FROM and WHERE clauses. */
  String body() {
    return "FROM " + from + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where));
  }

  int length() {
    return from.length()
        + Stream.concat(columns.values().stream(), where.stream()).mapToInt(String::length).sum();
  }
}
