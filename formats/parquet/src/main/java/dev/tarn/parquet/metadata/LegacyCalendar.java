package dev.tarn.parquet.metadata;

import dev.tarn.api.type.ScalarType;
import dev.tarn.parquet.encoding.ValueFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says which of a file's dates and timestamps were written in the calendar of {@code
 * java.util.Date}, according to the metadata that Spark and Hive put in the footer. That calendar
 * is Julian before 15 October 1582, and uses each zone's standard offset before 1900. Parquet and
 * SQL always use the Gregorian calendar.
 *
 * @param instants whether it applies to INT64 timestamps that are adjusted to UTC. Timestamps with
 *     no zone were introduced later, and never use it.
 * @param zone the name of the writer's zone, or null if the file does not give it
 */
public record LegacyCalendar(
    boolean dates, boolean instants, boolean int96, @Nullable String zone) {
  /** From this day on, the calendars agree on dates. */
  public static final LocalDate FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15);

  /** From this instant on, the calendars agree on timestamps in every zone. */
  public static final Instant FIRST_AGREED_INSTANT = Instant.parse("1900-01-01T00:00:00Z");

  /** The conversion never moves an earlier timestamp past this instant. */
  private static final Instant LATEST_MOVED = Instant.parse("1900-01-03T00:00:00Z");

  private static final LegacyCalendar NONE = new LegacyCalendar(false, false, false, null);

  private static final Pattern BEFORE_SPARK_3 = Pattern.compile("[12]\\..*");
  private static final Pattern BEFORE_SPARK_3_1 = Pattern.compile("([12]|3\\.0)\\..*");

  /** Spark wrote no version before 2.4.1, when it used these releases of parquet-java. */
  private static final Pattern WRITER_OF_EARLY_SPARK =
      Pattern.compile("parquet-mr( \\(.*| version 1\\.([0-9]|10)\\..*)?");

  /**
   * Determines the calendar from a footer's key-value metadata.
   *
   * @param writer the footer's {@code created_by}
   */
  static LegacyCalendar of(Map<String, String> keyValues, String writer) {
    String version = keyValues.get("org.apache.spark.version");
    if (version == null
        && keyValues.containsKey("org.apache.spark.sql.parquet.row.metadata")
        && WRITER_OF_EARLY_SPARK.matcher(writer).matches()) {
      return new LegacyCalendar(true, true, true, null);
    }
    boolean dates =
        keyValues.containsKey("org.apache.spark.legacyDateTime")
            || (version != null && BEFORE_SPARK_3.matcher(version).matches());
    boolean int96 =
        keyValues.containsKey("org.apache.spark.legacyINT96")
            || (version != null && BEFORE_SPARK_3_1.matcher(version).matches());
    return dates || int96
        ? new LegacyCalendar(dates, dates, int96, keyValues.get("org.apache.spark.timeZone"))
        : ofHive(keyValues, writer);
  }

  /**
   * Hive turns a timestamp into UTC, and then counts the days of an INT96 in the legacy calendar,
   * whatever it does with dates. Trino also names its zone, but counts in the Gregorian calendar.
   */
  private static LegacyCalendar ofHive(Map<String, String> keyValues, String writer) {
    String proleptic = keyValues.get("writer.date.proleptic");
    String zone = keyValues.get("writer.time.zone");
    if (proleptic == null && (zone == null || !writer.startsWith("parquet-mr version"))) {
      return NONE;
    }
    boolean legacyOffsets = Boolean.parseBoolean(keyValues.get("writer.zone.conversion.legacy"));
    return new LegacyCalendar(
        "false".equalsIgnoreCase(proleptic), false, true, legacyOffsets ? zone : "UTC");
  }

  /** Whether a leaf's values must be converted. */
  public boolean appliesTo(Node.Leaf leaf) {
    return leaf.format().kind() == ValueFormat.Kind.INT96_AS_MICROS
        ? int96
        : (dates && leaf.type() == ScalarType.DATE)
            || (instants && leaf.type() == ScalarType.TIMESTAMPTZ);
  }

  /** Bounds that hold for a leaf's converted values, from those of its stored ones. */
  ValueStatistics convert(Node.Leaf leaf, ValueStatistics stored) {
    return appliesTo(leaf)
        ? new ValueStatistics(
            lowerBound(stored.min()),
            upperBound(stored.max()),
            stored.nullCount(),
            stored.mayHaveValues(),
            false)
        : stored;
  }

  /** A lower bound that holds whether or not the values above it are converted, or null. */
  public static @Nullable Object lowerBound(@Nullable Object stored) {
    boolean early =
        switch (stored) {
          case LocalDate date -> date.isBefore(FIRST_GREGORIAN_DAY);
          case Instant time -> time.isBefore(FIRST_AGREED_INSTANT);
          case LocalDateTime time -> time.toInstant(ZoneOffset.UTC).isBefore(FIRST_AGREED_INSTANT);
          case null, default -> false;
        };
    return early ? null : stored;
  }

  /** An upper bound that holds whether or not the values below it are converted. */
  public static @Nullable Object upperBound(@Nullable Object stored) {
    return switch (stored) {
      case LocalDate date when date.isBefore(FIRST_GREGORIAN_DAY) -> FIRST_GREGORIAN_DAY;
      case Instant time when time.isBefore(LATEST_MOVED) -> LATEST_MOVED;
      case LocalDateTime time when time.toInstant(ZoneOffset.UTC).isBefore(LATEST_MOVED) ->
          LocalDateTime.ofInstant(LATEST_MOVED, ZoneOffset.UTC);
      case null, default -> stored;
    };
  }
}
