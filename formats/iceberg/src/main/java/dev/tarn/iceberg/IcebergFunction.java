package dev.tarn.iceberg;

import dev.tarn.lake.LakeFormat;
import dev.tarn.lake.LakeFunction;
import dev.tarn.parquet.ParquetReader;
import dev.tarn.storage.Storage;

/** {@code iceberg_scan} and {@code iceberg_history}. */
public final class IcebergFunction extends LakeFunction {
  static final String ALLOW_MOVED_PATHS = "allow_moved_paths";
  static final String USE_HIGHEST_VERSION = "use_highest_version";

  public IcebergFunction() {
    super(new IcebergDescriptor(), ALLOW_MOVED_PATHS, USE_HIGHEST_VERSION);
  }

  @Override
  protected LakeFormat load(Storage storage, ParquetReader reader) {
    return new IcebergFormat(storage, reader);
  }
}
