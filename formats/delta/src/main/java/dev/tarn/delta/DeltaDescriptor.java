package dev.tarn.delta;

import dev.tarn.api.table.FormatDescriptor;

/** How the engine recognizes Delta tables. */
public final class DeltaDescriptor implements FormatDescriptor {
  static final String NAME = "delta";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String function() {
    return "delta_scan";
  }

  /** A table may keep a copy of its metadata for Iceberg readers, so this ranks above Iceberg. */
  @Override
  public Marker marker() {
    return new Marker("_delta_log", null, 2);
  }
}
