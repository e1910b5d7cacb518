package dev.tarn.engine.catalog;

import dev.tarn.api.table.Table;
import dev.tarn.planner.binder.Catalog;
import dev.tarn.planner.parser.Statement.ObjectKind;

/** Something that CREATE has given a name. */
public sealed interface Relation
    permits Relation.View, Relation.External, Relation.Own, MemoryTable {
  /** The name, as CREATE spelled it. */
  String name();

  default ObjectKind kind() {
    return this instanceof View ? ObjectKind.VIEW : ObjectKind.TABLE;
  }

  /** Frees what the relation holds, once the queries that read it have ended. */
  default void drop() {}

  /** A table of the application's own. */
  record Own(String name, Table table) implements Relation {}

  /** A named query. */
  record View(String name, Catalog.View definition) implements Relation {}

  /** A name for files, which every query opens anew. */
  record External(String name, Catalog.External source) implements Relation {}
}
