package dev.tarn.storage;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** The formats of a table at a location, which the names of its files tell apart. */
public enum TableFormat {
  DELTA("delta_scan"),
  PAIMON("paimon_scan"),
  ICEBERG("iceberg_scan"),
  PARQUET("read_parquet");

  private final String function;

  TableFormat(String function) {
    this.function = function;
  }

  /** The table function that reads this format. */
  public String function() {
    return function;
  }

  /** The Maven artifact that provides the function. */
  public String artifact() {
    return "dev.tarn:tarn-" + name().toLowerCase(Locale.ROOT);
  }

  /**
   * The format at a location: PARQUET if there is no sign of another. Delta and Paimon tables may
   * carry a copy of their metadata in Iceberg's form, which can lag, so they come first.
   */
  public static TableFormat detect(Storage storage, String location) {
    storage.restrictions().checkRead(location);
    if (isIcebergMetadata(Urls.shown(location))) {
      return ICEBERG;
    }
    // A web address or a pattern is no table's folder, and one request tells that a file is none.
    if (Urls.isWeb(location)
        || (Urls.isRemote(location)
            && (location.contains("*")
                || (location.endsWith(".parquet") && !isFolder(storage, location))))) {
      return PARQUET;
    }
    List<TableFormat> formats = List.of(values());
    return formats.get(
        Storage.mapNear(location, formats, format -> format.isAt(storage, location)).indexOf(true));
  }

  private static boolean isFolder(Storage storage, String location) {
    Entry entry = storage.find(location);
    return entry != null && entry.isFolder();
  }

  private boolean isAt(Storage storage, String location) {
    return switch (this) {
      case DELTA -> storage.find(Storage.resolve(location, "_delta_log/")) != null;
      case PAIMON -> holds(storage, location, "schema", name -> name.matches("schema-\\d+"));
      case ICEBERG -> holds(storage, location, "metadata", TableFormat::isIcebergMetadata);
      case PARQUET -> true;
    };
  }

  /** Whether this is the name of one of Iceberg's table metadata files. */
  public static boolean isIcebergMetadata(String name) {
    return name.endsWith(".metadata.json") || name.endsWith(".metadata.json.gz");
  }

  private static boolean holds(
      Storage storage, String location, String folder, Predicate<String> name) {
    return storage.list(Storage.resolve(location, folder)).stream().map(Entry::name).anyMatch(name);
  }
}
