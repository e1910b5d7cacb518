package dev.tarn.paimon;

import dev.tarn.api.table.FormatDescriptor;

/** How the engine recognizes Paimon tables. */
public final class PaimonDescriptor implements FormatDescriptor {
  static final String NAME = "paimon";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String function() {
    return "paimon_scan";
  }

  /** A table may keep a copy of its metadata for Iceberg readers, so this ranks above Iceberg. */
  @Override
  public Marker marker() {
    return new Marker("schema", "schema-[0-9]+", 1);
  }
}
