package dev.tarn.engine.catalog;

import dev.tarn.planner.binder.Catalog;
import dev.tarn.planner.parser.Statement.ObjectKind;

/** Something that CREATE has given a name. */
public sealed interface Relation permits Relation.View, Relation.External, MemoryTable {
  /** The name, as CREATE spelled it. */
  String name();

  default ObjectKind kind() {
    return this instanceof View ? ObjectKind.VIEW : ObjectKind.TABLE;
  }

  /** Frees what the relation holds, once the queries that read it have ended. */
  default void drop() {}

  /** A named query. */
  record View(String name, Catalog.View definition) implements Relation {}

  /** A name for files, which every query opens anew. */
  record External(String name, Catalog.External source) implements Relation {}
}
