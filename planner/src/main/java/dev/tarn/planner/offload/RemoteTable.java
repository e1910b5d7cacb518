package dev.tarn.planner.offload;

import dev.tarn.api.table.Table;

/** A table that lives in another engine. */
public interface RemoteTable extends Table {
  /**
   * Returns the engine that holds this table. Tables that one remote query can read together return
   * the same object.
   */
  Offloader offloader();
}
