package dev.tarn.exec.row;

import dev.tarn.api.type.Interval;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Moves timestamps by intervals whose length depends on where they start. */
public final class Calendar {
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long MICROS_PER_SECOND = 1_000_000;

  private final ZoneId zone;
  private final long unitsPerSecond;

  /** The calendar of a date or time type, whose dates count as timestamps in microseconds. */
  public Calendar(Type type, ZoneId sessionZone) {
    boolean zoned = type == ScalarType.TIMESTAMPTZ || type == ScalarType.TIMESTAMPTZ_NS;
    boolean nanos =
        type == ScalarType.TIMESTAMP_NS
            || type == ScalarType.TIMESTAMPTZ_NS
            || type == ScalarType.TIME_NS;
    zone = zoned ? sessionZone.normalized() : ZoneOffset.UTC;
    unitsPerSecond = nanos ? NANOS_PER_SECOND : MICROS_PER_SECOND;
  }

  public long unitsPerSecond() {
    return unitsPerSecond;
  }

  public long unitsPerMicrosecond() {
    return unitsPerSecond / MICROS_PER_SECOND;
  }

  /** Whether some months and days are the same number of seconds from every start. */
  public boolean isFixed(long months, long days) {
    return months == 0 && (days == 0 || zone instanceof ZoneOffset);
  }

  /** The seconds from an instant to the same time of day some months and days later. */
  public long seconds(long epochSecond, long months, long days) {
    if (isFixed(months, days)) {
      return days * (Interval.MICROS_PER_DAY / MICROS_PER_SECOND);
    }
    return Instant.ofEpochSecond(epochSecond)
            .atZone(zone)
            .plusMonths(months)
            .plusDays(days)
            .toEpochSecond()
        - epochSecond;
  }
}
