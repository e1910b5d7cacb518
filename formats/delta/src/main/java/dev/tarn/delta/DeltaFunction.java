package dev.tarn.delta;

import dev.tarn.lake.LakeFormat;
import dev.tarn.lake.LakeFunction;
import dev.tarn.parquet.ParquetReader;
import dev.tarn.storage.Storage;

/** {@code delta_scan} and {@code delta_history}. */
public final class DeltaFunction extends LakeFunction {
  static final String IGNORE_COLLATIONS = "ignore_collations";

  public DeltaFunction() {
    super(new DeltaDescriptor(), IGNORE_COLLATIONS);
  }

  @Override
  protected LakeFormat load(Storage storage, ParquetReader reader) {
    return new DeltaFormat(storage, reader);
  }
}
