package dev.tarn.engine.catalog;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.catalog.Catalog;
import dev.tarn.api.catalog.CatalogTransaction;
import dev.tarn.runtime.memory.MemoryPool;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One schema of tables and views that last until it is closed. An engine has one for all its
 * sessions, and each session has one for its temporary tables. Names match in any letter case.
 */
public final class MemoryCatalog implements Catalog {
  /**
   * A change to one name.
   *
   * @param relation what the name is to stand for, or null to drop it
   * @param mayReplace whether the name may be taken at the commit
   */
  record Change(@Nullable Relation relation, boolean mayReplace) {}

  private final String schema;
  private final MemoryPool pool;
  private final Map<String, Relation> byKey = new TreeMap<>();
  private boolean closed;

  public MemoryCatalog(SchemaName schema, MemoryPool pool) {
    this.schema = schema.schema();
    this.pool = pool;
  }

  @Override
  public String defaultSchema() {
    return schema;
  }

  @Override
  public CatalogTransaction begin(ZoneId zone) {
    return new MemoryTransaction(this, pool);
  }

  /** Adds an application's table, in the place of any table of that name. */
  public void register(Relation table) {
    try {
      apply(Map.of(SchemaName.fold(table.name()), new Change(table, true)));
    } catch (RuntimeException failure) {
      table.drop();
      throw failure;
    }
  }

  /** Calls {@code reader} on a relation, which cannot be dropped before the call returns. */
  synchronized <T> Optional<T> read(String key, Function<Relation, T> reader) {
    return Optional.ofNullable(byKey.get(key)).map(reader);
  }

  /** The relations by their folded names, in order. */
  synchronized Map<String, Relation> relations() {
    return new TreeMap<>(byKey);
  }

  /** Makes all changes or none. They are given by folded names. */
  synchronized void apply(Map<String, Change> changes) {
    if (closed) {
      throw new TarnException(SqlState.CONNECTION_CLOSED, "The session is closed");
    }
    changes.forEach(this::check);
    changes.forEach(
        (key, change) -> {
          Relation relation = change.relation();
          Relation old = relation == null ? byKey.remove(key) : byKey.put(key, relation);
          if (old != null) {
            old.drop();
          }
        });
  }

  private void check(String key, Change change) {
    Relation existing = byKey.get(key);
    Relation wanted = change.relation();
    if (existing == null || wanted == null) {
      return;
    }
    if (!change.mayReplace()) {
      throw Entries.duplicate(existing.name(), existing.entry());
    }
    Entries.checkKind(existing.name(), existing.entry(), Entries.kind(wanted.entry()));
  }

  @Override
  public synchronized void close() {
    closed = true;
    byKey.values().forEach(Relation::drop);
    byKey.clear();
  }
}
