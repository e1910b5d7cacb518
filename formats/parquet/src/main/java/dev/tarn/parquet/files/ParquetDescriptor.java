package dev.tarn.parquet.files;

import dev.tarn.api.table.FormatDescriptor;
import dev.tarn.files.CopyOptions;
import java.util.List;
import java.util.Map;

/** How the engine recognizes Parquet files. */
public final class ParquetDescriptor implements FormatDescriptor {
  static final String NAME = "parquet";
  static final String FUNCTION = "read_parquet";
  static final String EXTENSION = ".parquet";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String function() {
    return FUNCTION;
  }

  @Override
  public List<String> extensions() {
    return List.of(EXTENSION);
  }

  /** Many writers give Parquet files no extension, and a folder or a glob need not show one. */
  @Override
  public boolean isDefault() {
    return true;
  }

  /**
   * A table's files store its partition columns too, because the name of a folder keeps neither a
   * column's type nor its position.
   */
  @Override
  public Map<String, String> defaultTableProperties() {
    return Map.of(CopyOptions.WRITE_PARTITION_COLUMNS, "true");
  }
}
