package dev.tarn.paimon;

import dev.tarn.lake.ColumnBounds;
import dev.tarn.lake.DataFileMetadata;
import java.util.Map;
import org.apache.paimon.table.source.RawFile;
import org.jspecify.annotations.Nullable;

/** A data file that needs no merging. Paimon's planning has already used its statistics. */
record PaimonFile(String path, long rowCount, Map<Integer, @Nullable Object> constants)
    implements DataFileMetadata {
  static boolean isParquet(RawFile file) {
    return file.format().equals("parquet");
  }

  @Override
  public ColumnBounds recordedBounds(int column) {
    return ColumnBounds.UNKNOWN;
  }
}
