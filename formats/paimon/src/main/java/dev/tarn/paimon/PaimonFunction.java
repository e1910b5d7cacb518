package dev.tarn.paimon;

import dev.tarn.lake.LakeFormat;
import dev.tarn.lake.LakeFunction;
import dev.tarn.parquet.ParquetReader;
import dev.tarn.storage.Storage;

/** {@code paimon_scan} and {@code paimon_history}. */
public final class PaimonFunction extends LakeFunction {
  public PaimonFunction() {
    super(new PaimonDescriptor());
  }

  @Override
  protected LakeFormat load(Storage storage, ParquetReader reader) {
    return new PaimonFormat(storage, reader);
  }
}
