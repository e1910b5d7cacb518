package dev.tarn.storage;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where another engine finds exactly the rows of an open table.
 *
 * @param format the format's name, in lower case
 * @param parts the files of a file format, or the one folder or metadata file of a table format
 * @param version the snapshot, branch or commit to read, or null for what the location itself gives
 */
public record Origin(String format, List<Part> parts, @Nullable String version) {
  /**
   * One location.
   *
   * @param constants the values, by the table's column, that all of its rows have and that it does
   *     not store
   */
  public record Part(String location, Map<Integer, @Nullable Object> constants) {}

  /** A table that may be able to say where it is. */
  public interface Provider {
    /** Null if only Tarn can read the table as it is open. */
    @Nullable Origin origin();
  }

  public Origin(String format, String location, @Nullable String version) {
    this(format, List.of(new Part(location, Map.of())), version);
  }
}
