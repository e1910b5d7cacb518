package dev.tarn.planner.offload;

import dev.tarn.api.table.Table;

/** A table that lives in another engine. */
public interface RemoteTable extends Table {
  /** The same object for all tables that one query of that engine can read together. */
  Offloader offloader();
}
