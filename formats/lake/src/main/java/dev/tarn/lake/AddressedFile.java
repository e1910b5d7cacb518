package dev.tarn.lake;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A data file whose path is a constant column, for a statement that deletes rows. */
public record AddressedFile(DataFileMetadata file, Map<Integer, @Nullable Object> constants)
    implements DataFileMetadata {
  public static AddressedFile of(DataFileMetadata file, int pathColumn) {
    Map<Integer, @Nullable Object> constants = new HashMap<>(file.constants());
    constants.put(pathColumn, file.path());
    return new AddressedFile(file, constants);
  }

  @Override
  public String path() {
    return file.path();
  }

  @Override
  public long rowCount() {
    return file.rowCount();
  }

  @Override
  public ColumnBounds recordedBounds(int column) {
    return file.recordedBounds(column);
  }
}
