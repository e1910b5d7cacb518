package dev.tarn.files;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.storage.EnclosingTable;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Urls;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The options of COPY that every file format has.
 *
 * @param overwrite whether existing files may be replaced
 * @param writePartitionColumns whether the files store the partition columns too
 */
public record CopyOptions(boolean overwrite, boolean writePartitionColumns) {
  public static final String WRITE_PARTITION_COLUMNS = "write_partition_columns";
  private static final String OVERWRITE = "overwrite";

  /**
   * Reads the shared options, and refuses any option that is neither shared nor the format's own.
   *
   * @param format the format's name as error messages spell it
   * @param formatOptions the names of the options that the format reads itself
   */
  public static CopyOptions of(
      Map<String, String> given, String format, List<String> formatOptions) {
    List<String> names = new ArrayList<>(formatOptions);
    names.addAll(List.of(OVERWRITE, WRITE_PARTITION_COLUMNS));
    for (String name : given.keySet()) {
      if (!names.contains(name)) {
        throw new TarnException(
            SqlState.INVALID_PARAMETER_VALUE,
            "%s has no option \"%s\" for writing. COPY has format, partition_by, %s"
                .formatted(format, name, String.join(", ", names)));
      }
    }
    return new CopyOptions(isOn(given, OVERWRITE), isOn(given, WRITE_PARTITION_COLUMNS));
  }

  private static boolean isOn(Map<String, String> given, String name) {
    return switch (given.getOrDefault(name, "false").toLowerCase(Locale.ROOT)) {
      case "true", "1", "on" -> true;
      case "false", "0", "off" -> false;
      default ->
          throw new TarnException(
              SqlState.INVALID_PARAMETER_VALUE, "The option " + name + " must be true or false");
    };
  }

  /**
   * For a location that exists already: fails unless OVERWRITE is on and it is outside every
   * table's folder.
   */
  void checkReplaceable(Storage storage, String location) {
    if (!overwrite) {
      throw new TarnException(
          SqlState.DUPLICATE_FILE,
          "Cannot write '%s': it exists already. COPY replaces it if given OVERWRITE"
              .formatted(Urls.shown(location)));
    }
    EnclosingTable table = EnclosingTable.of(storage, location);
    if (table != null) {
      throw refuse(
          location,
          "it belongs to "
              + table
              + ", whose files OVERWRITE would destroy. Write outside the table's folder, or use INSERT OVERWRITE");
    }
  }

  /** The error for a location that not even OVERWRITE replaces. */
  static TarnException refuse(String location, String reason) {
    return new TarnException(
        SqlState.WRONG_OBJECT_TYPE, "Cannot write '" + Urls.shown(location) + "': " + reason);
  }
}
