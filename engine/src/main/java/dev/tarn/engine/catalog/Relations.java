package dev.tarn.engine.catalog;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.planner.parser.Statement.ObjectKind;
import dev.tarn.planner.parser.Statement.OnConflict;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** An engine's tables and views, which are all in one schema. Any thread may call it. */
public final class Relations {
  static final String CATALOG = "memory";
  static final String SCHEMA = "main";

  /** PostgreSQL's name for the default schema works too. */
  private static final Set<String> SCHEMA_NAMES = Set.of(SCHEMA, "public");

  private final Map<String, Relation> byName = new TreeMap<>();

  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Whether a name means this schema, or the catalog that has no other. */
  static boolean isSchema(List<String> name) {
    boolean inCatalog = name.getFirst().equalsIgnoreCase(CATALOG);
    return (name.size() == 1 && inCatalog)
        || (name.size() == (inCatalog ? 2 : 1) && SCHEMA_NAMES.contains(fold(name.getLast())));
  }

  static boolean isInSchema(List<String> name) {
    return name.size() == 1 || isSchema(name.subList(0, name.size() - 1));
  }

  /** The last part of the name in a CREATE statement. */
  public static String nameToCreate(List<String> name) {
    if (!isInSchema(name)) {
      throw new TarnException(
          SqlState.UNDEFINED_OBJECT,
          "Cannot create \"%s\": the only schema for tables is %s"
              .formatted(String.join(".", name), SCHEMA));
    }
    return name.getLast();
  }

  public synchronized Optional<Relation> find(List<String> name) {
    return Optional.ofNullable(isInSchema(name) ? byName.get(fold(name.getLast())) : null);
  }

  public Relation get(List<String> name) {
    return find(name).orElseThrow(() -> missing(name));
  }

  private TarnException missing(List<String> name) {
    return new TarnException(
        SqlState.UNDEFINED_TABLE, "There is no table or view \"" + String.join(".", name) + "\"");
  }

  /** All relations, ordered by name. */
  synchronized List<Relation> list() {
    return List.copyOf(byName.values());
  }

  /** Whether CREATE has anything to do. It is an error if the name is taken and may not be. */
  public synchronized boolean mayCreate(String name, ObjectKind kind, OnConflict onConflict) {
    Relation existing = byName.get(fold(name));
    if (existing == null || onConflict == OnConflict.IGNORE) {
      return existing == null;
    }
    if (onConflict == OnConflict.FAIL) {
      throw new TarnException(
          SqlState.DUPLICATE_TABLE,
          "The %s \"%s\" exists already".formatted(noun(existing.kind()), existing.name()));
    }
    checkKind(existing, kind);
    return true;
  }

  /** Adds a relation and returns true, or else drops it. */
  public synchronized boolean create(Relation relation, OnConflict onConflict) {
    Relation unwanted = relation;
    try {
      if (mayCreate(relation.name(), relation.kind(), onConflict)) {
        unwanted = byName.put(fold(relation.name()), relation);
      }
      return unwanted != relation;
    } finally {
      if (unwanted != null) {
        unwanted.drop();
      }
    }
  }

  public synchronized void drop(List<String> name, ObjectKind kind, boolean ifExists) {
    if (!ifExists || find(name).isPresent()) {
      Relation relation = get(name);
      checkKind(relation, kind);
      byName.remove(fold(relation.name()));
      relation.drop();
    }
  }

  public synchronized void clear() {
    byName.values().forEach(Relation::drop);
    byName.clear();
  }

  private static void checkKind(Relation relation, ObjectKind kind) {
    if (relation.kind() != kind) {
      throw new TarnException(
          SqlState.WRONG_OBJECT_TYPE,
          "\"%s\" is a %s, not a %s".formatted(relation.name(), noun(relation.kind()), noun(kind)));
    }
  }

  private static String noun(ObjectKind kind) {
    return fold(kind.name());
  }
}
