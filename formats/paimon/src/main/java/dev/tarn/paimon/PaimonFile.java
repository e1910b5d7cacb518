package dev.tarn.paimon;

import dev.tarn.lake.Bounds;
import dev.tarn.lake.FileFacts;
import java.util.Map;
import org.apache.paimon.table.source.RawFile;
import org.jspecify.annotations.Nullable;

/** A data file that needs no merging. Paimon's planning has already used its statistics. */
record PaimonFile(String path, long rowCount, Map<Integer, @Nullable Object> constants)
    implements FileFacts {
  static boolean isParquet(RawFile file) {
    return file.format().equals("parquet");
  }

  @Override
  public Bounds recordedBounds(int column) {
    return Bounds.UNKNOWN;
  }
}
