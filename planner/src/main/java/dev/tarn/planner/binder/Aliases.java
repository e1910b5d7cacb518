package dev.tarn.planner.binder;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rex;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The aliases of a select list, which its later items and the other clauses can use. */
final class Aliases {
  /** The item at a position in the select list as it was written. */
  record Alias(String name, int position, SqlNode expression, Rex bound) {}

  private final Map<String, Alias> byKey = new LinkedHashMap<>();

  void add(Alias alias) {
    byKey.putIfAbsent(Namespace.key(alias.name()), alias);
  }

  List<String> names() {
    return Lists.map(byKey.values(), Alias::name);
  }

  /** What an alias stands for in a scope of its own SELECT, or null if it is not visible there. */
  @Nullable Rex resolve(String name, Scope scope) {
    Alias alias = byKey.get(Namespace.key(name));
    if (alias == null || alias.position() >= scope.aliasLimit()) {
      return null;
    }
    if (scope.clause().allowsAggregates()
        && scope.requireBlock().aggregation.isKey(alias.bound())) {
      return alias.bound();
    }
    // Bound anew, since a subquery's plan cannot be shared and the clause has its own rules.
    Subqueries.checkRepeatable(alias.bound(), "Reading an alias", alias.expression());
    return scope.withAliasLimit(alias.position()).bind(alias.expression());
  }
}
