package dev.tarn.parquet.files;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.parquet.write.WriteOptions;
import dev.tarn.storage.EnclosingTable;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Urls;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The options of COPY that Parquet has.
 *
 * @param keepsKeys whether files hold the partition columns too
 */
record CopyOptions(WriteOptions files, boolean overwrite, boolean keepsKeys) {
  private static final List<String> NAMES =
      List.of("compression", "overwrite", "write_partition_columns");

  static CopyOptions of(Map<String, String> given) {
    for (String name : given.keySet()) {
      if (!NAMES.contains(name)) {
        throw Options.invalid(
            "Parquet has no option \"%s\" for writing. COPY has format, partition_by, row_group_size, %s"
                .formatted(name, String.join(", ", NAMES)));
      }
    }
    return new CopyOptions(
        new WriteOptions(
            WriteOptions.codec(given.getOrDefault("compression", "snappy")), Long.MAX_VALUE),
        isOn(given, "overwrite"),
        isOn(given, "write_partition_columns"));
  }

  private static boolean isOn(Map<String, String> given, String name) {
    return switch (given.getOrDefault(name, "false").toLowerCase(Locale.ROOT)) {
      case "true", "1", "on" -> true;
      case "false", "0", "off" -> false;
      default -> throw Options.invalid("The option " + name + " must be true or false");
    };
  }

  /** Refuses a location that holds something, unless that may be replaced. */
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
