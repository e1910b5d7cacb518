package dev.tarn.engine.catalog;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.catalog.CatalogView;
import dev.tarn.api.catalog.Catalogs;
import dev.tarn.api.table.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The attached catalogs as one statement sees them, and how names lead into them. A name is tried
 * as it is spelled, and then in any letter case.
 */
public final class CatalogViews implements Catalogs, AutoCloseable {
  private record Held(Attachments.Shared shared, CatalogView view) {}

  private record Opening(AttachedName name, Map<String, Object> travel) {}

  /** A schema that a name may mean, which need not exist. */
  private record Candidate(Held held, String schema) {}

  private final Attachments attachments;
  private final Map<String, Held> held = new HashMap<>();
  private final Map<Opening, Table> tables = new HashMap<>();
  private boolean closed;

  CatalogViews(Attachments attachments) {
    this.attachments = attachments;
  }

  @Override
  public CatalogView view(String catalog) {
    return require(catalog).view();
  }

  private Held require(String catalog) {
    Held found = hold(catalog);
    if (found == null) {
      throw Attachments.missing(catalog);
    }
    return found;
  }

  /** The catalog is called outside the lock, so that closing never waits for a server. */
  private @Nullable Held hold(String catalog) {
    synchronized (this) {
      Held known = held.get(Relations.fold(catalog));
      if (known != null) {
        return known;
      }
    }
    Attachments.Shared shared = attachments.retain(catalog);
    if (shared == null) {
      return null;
    }
    Held begun;
    try {
      begun = new Held(shared, shared.catalog.begin());
    } catch (RuntimeException failure) {
      shared.release();
      throw failure;
    }
    synchronized (this) {
      if (!closed) {
        held.put(Relations.fold(catalog), begun);
        return begun;
      }
    }
    release(begun);
    throw new TarnException(SqlState.QUERY_CANCELLED, "The statement is closed");
  }

  /** The type of each attached catalog, by its name. */
  public SequencedMap<String, String> types() {
    return attachments.types();
  }

  /** What the parts before a table's name may mean, the likeliest first. */
  private List<Candidate> candidates(List<String> qualifier, SchemaName home) {
    List<Candidate> candidates = new ArrayList<>();
    Held named = qualifier.isEmpty() ? null : hold(qualifier.getFirst());
    if (named != null) {
      candidates.add(
          new Candidate(
              named,
              qualifier.size() == 1
                  ? named.shared().catalog.defaultSchema()
                  : String.join(".", qualifier.subList(1, qualifier.size()))));
    }
    boolean inMemory =
        !qualifier.isEmpty() && qualifier.getFirst().equalsIgnoreCase(Relations.CATALOG);
    Held current = home.isAttached() && !inMemory ? hold(home.catalog()) : null;
    if (current != null) {
      candidates.add(
          new Candidate(
              current, qualifier.isEmpty() ? home.schema() : String.join(".", qualifier)));
    } else if (home.isAttached() && qualifier.isEmpty()) {
      throw new TarnException(
          SqlState.UNDEFINED_OBJECT,
          "The catalog \"%s\", which was in use, is no longer attached".formatted(home.catalog()));
    }
    return candidates;
  }

  /** The table with a name, if an attached catalog has it. */
  Optional<AttachedName> find(List<String> name, SchemaName home) {
    for (Candidate candidate : candidates(qualifier(name), home)) {
      CatalogView view = candidate.held().view();
      if (view.exists(candidate.schema(), name.getLast())) {
        return Optional.of(name(candidate, candidate.schema(), name.getLast()));
      }
      // Listing all schemas can take many requests, and one with tables needs no other spelling.
      Optional<AttachedName> found =
          (view.visibleTables(candidate.schema()).isEmpty()
                  ? match(candidate.schema(), view.schemasNamed(candidate.schema()))
                  : Optional.of(candidate.schema()))
              .flatMap(
                  schema ->
                      match(name.getLast(), view.visibleTables(schema))
                          .map(table -> name(candidate, schema, table)));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /**
   * Where CREATE puts a table, unless that is in memory. A table that exists keeps its spelling.
   */
  Optional<AttachedName> place(List<String> name, SchemaName home) {
    List<Candidate> candidates = candidates(qualifier(name), home);
    for (Candidate candidate : candidates) {
      CatalogView view = candidate.held().view();
      Optional<String> schema = match(candidate.schema(), view.schemasNamed(candidate.schema()));
      if (schema.isPresent()) {
        return Optional.of(
            name(
                candidate,
                schema.get(),
                match(name.getLast(), view.visibleTables(schema.get())).orElse(name.getLast())));
      }
    }
    if (candidates.isEmpty() || (name.size() > 1 && Relations.isInSchema(name))) {
      return Optional.empty();
    }
    throw noSchema(
        candidates.getFirst().held().shared().name + "." + candidates.getFirst().schema());
  }

  private static List<String> qualifier(List<String> name) {
    return name.subList(0, name.size() - 1);
  }

  private static AttachedName name(Candidate candidate, String schema, String table) {
    return new AttachedName(candidate.held().shared().name, candidate.held().view(), schema, table);
  }

  /**
   * The schema with a name. A catalog's name alone means its default schema, whether or not that
   * exists.
   */
  public Optional<SchemaName> schema(List<String> name, SchemaName home) {
    for (Candidate candidate : candidates(name, home)) {
      String catalog = candidate.held().shared().name;
      Optional<String> schema =
          name.size() == 1 && catalog.equalsIgnoreCase(name.getFirst())
              ? Optional.of(candidate.schema())
              : match(candidate.schema(), candidate.held().view().schemasNamed(candidate.schema()));
      if (schema.isPresent()) {
        return Optional.of(new SchemaName(catalog, schema.get()));
      }
    }
    return Relations.isSchema(name) ? Optional.of(SchemaName.MEMORY) : Optional.empty();
  }

  /** Where CREATE SCHEMA puts a schema. */
  public SchemaName newSchema(List<String> name, SchemaName home) {
    List<Candidate> candidates = candidates(name, home);
    if (candidates.isEmpty()) {
      throw TarnException.unsupported("CREATE SCHEMA outside an attached catalog");
    }
    return new SchemaName(
        candidates.getFirst().held().shared().name, candidates.getFirst().schema());
  }

  public static TarnException noSchema(String name) {
    return new TarnException(SqlState.UNDEFINED_OBJECT, "There is no schema \"" + name + "\"");
  }

  private static Optional<String> match(String name, List<String> names) {
    List<String> matches =
        names.contains(name)
            ? List.of(name)
            : names.stream().filter(name::equalsIgnoreCase).toList();
    if (matches.size() > 1) {
      throw new TarnException(
          SqlState.AMBIGUOUS_NAME,
          "\"%s\" could be any of %s: spell it as the catalog does".formatted(name, matches));
    }
    return matches.stream().findAny();
  }

  /** Equal requests give the same table, so that a statement sees one snapshot of it. */
  Table open(AttachedName name, Map<String, Object> travel) {
    return tables.computeIfAbsent(
        new Opening(name, travel), _ -> name.view().open(name.schema(), name.table(), travel));
  }

  private static void release(Held begun) {
    try {
      begun.view().close();
    } finally {
      begun.shared().release();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    held.values().forEach(CatalogViews::release);
    held.clear();
  }
}
