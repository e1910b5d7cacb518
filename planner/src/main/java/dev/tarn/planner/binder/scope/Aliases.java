package dev.tarn.planner.binder.scope;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rex;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The aliases of a select list, which its later items and the other clauses can use. */
public final class Aliases {
  /** The item at a position in the select list as it was written. */
  public record Alias(String name, int position, SqlNode expression, Rex bound) {}

  private final Map<String, Alias> byKey = new LinkedHashMap<>();

  public void add(Alias alias) {
    byKey.putIfAbsent(Namespace.key(alias.name()), alias);
  }

  public List<String> names() {
    return Lists.map(byKey.values(), Alias::name);
  }

  /** Finds an alias among the first {@code limit} items of the select list. */
  public @Nullable Alias find(String name, int limit) {
    Alias alias = byKey.get(Namespace.key(name));
    return alias == null || alias.position() >= limit ? null : alias;
  }
}
