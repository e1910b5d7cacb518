package dev.tarn.paimon;

import dev.tarn.api.TarnException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.snapshot.TimeTravelUtil;
import org.jspecify.annotations.Nullable;

/**
 * The options that tell Paimon which snapshot to read. A table may store them, most often for its
 * streaming readers. They then mean what they do in Paimon's own batch queries, unless the query
 * names a version or a time.
 */
final class ScanOptions {
  private static final List<ConfigOption<?>> STARTING_POINT =
      List.of(
          CoreOptions.SCAN_MODE,
          CoreOptions.SCAN_SNAPSHOT_ID,
          CoreOptions.SCAN_TAG_NAME,
          CoreOptions.SCAN_VERSION,
          CoreOptions.SCAN_WATERMARK,
          CoreOptions.SCAN_TIMESTAMP,
          CoreOptions.SCAN_TIMESTAMP_MILLIS,
          CoreOptions.SCAN_FILE_CREATION_TIME_MILLIS,
          CoreOptions.SCAN_CREATION_TIME_MILLIS,
          CoreOptions.INCREMENTAL_BETWEEN,
          CoreOptions.INCREMENTAL_BETWEEN_TIMESTAMP,
          CoreOptions.INCREMENTAL_TO_AUTO_TAG);

  private ScanOptions() {}

  /** Options that replace the stored starting point with one option. A null removes an option. */
  static Map<String, @Nullable String> startingAt(ConfigOption<?> option, Object value) {
    Map<String, @Nullable String> options = new HashMap<>();
    STARTING_POINT.forEach(stored -> options.put(stored.key(), null));
    options.put(option.key(), value.toString());
    return options;
  }

  /** Whether the options name a snapshot, which later commits do not change. */
  static boolean nameSnapshot(FileStoreTable table) {
    return TimeTravelUtil.hasTimeTravelOptions(table.coreOptions().toConfiguration());
  }

  /** Whether the table is read as the whole of the newest snapshot or of one that is named. */
  static boolean readWholeSnapshot(FileStoreTable table) {
    return switch (table.coreOptions().startupMode()) {
      case INCREMENTAL ->
          throw TarnException.unsupported(
              "Reading a Paimon table whose stored scan.mode is incremental without FOR VERSION AS OF");
      case LATEST, LATEST_FULL -> true;
      default -> nameSnapshot(table);
    };
  }
}
