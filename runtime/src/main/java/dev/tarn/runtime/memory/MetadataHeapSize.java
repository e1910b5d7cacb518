package dev.tarn.runtime.memory;

/**
 * Estimates how many bytes the metadata of files and tables takes on the heap. These sizes matter
 * because a table may have millions of files.
 *
 * @see HeapSize
 */
public final class MetadataHeapSize {
  /** What a table of files holds for each file beside its entry, such as its partition values. */
  public static final long FILE_IN_TABLE = 200;

  private static final long COLUMN_CHUNK = 250;
  private static final long COLUMN_STATISTICS = 400;

  /** A table format library's object for one data file, without the statistics of its columns. */
  private static final long LIBRARY_FILE = 1000;

  private MetadataHeapSize() {}

  /** A file's entry in the listing of a folder, together with its place in a collection. */
  public static long fileEntry(String location) {
    return HeapSize.OBJECT + HeapSize.mapEntry(location.length());
  }

  /** What a scan creates for its files: their entries, their splits and their counters. */
  public static long scannedFiles(long count) {
    return 400 * count;
  }

  /** The names and types of columns. */
  public static long fields(long count) {
    return HeapSize.objects(2 * count);
  }

  /** A parsed Parquet footer. A column's place in the schema takes as much as two of its chunks. */
  public static long footer(long leafColumns, long rowGroups) {
    return COLUMN_CHUNK * leafColumns * (rowGroups + 2);
  }

  /** An entry of an Iceberg manifest, with the counts and bounds of this many columns. */
  public static long manifestEntry(long measuredColumns) {
    return LIBRARY_FILE + (COLUMN_STATISTICS * measuredColumns);
  }

  /** An action to be written to a Delta log, whose path and statistics have this length. */
  public static long logAction(long textLength) {
    return LIBRARY_FILE + textLength;
  }

  /** A file of a Delta snapshot, together with the entry of the log that added it. */
  public static long loggedFile(String path, long partitionValues, long statisticsLength) {
    return 500 + (2L * path.length()) + HeapSize.objects(2 * partitionValues) + statisticsLength;
  }

  /** The columns of a Delta snapshot, whose schema is held as text and in several parsed forms. */
  public static long loggedColumns(long count) {
    return 2000 * count;
  }

  /** Items of an Iceberg or Paimon table's metadata, such as snapshots, manifests and fields. */
  public static long tableItems(long count) {
    return 1500 * count;
  }
}
