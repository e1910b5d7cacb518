package dev.tarn.jdbc;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/**
 * Converts the date classes of {@code java.sql}, which stand for a clock reading in a calendar's
 * zone, or with no calendar in the JVM's.
 */
final class LegacyTimes {
  private LegacyTimes() {}

  @SuppressWarnings("JavaUtilDate") // JDBC's classes extend it.
  static @Nullable Temporal toLocal(java.util.@Nullable Date value, @Nullable Calendar calendar) {
    if (value == null) {
      return null;
    }
    Timestamp timestamp = value instanceof Timestamp exact ? exact : new Timestamp(value.getTime());
    LocalDateTime local =
        calendar == null
            ? timestamp.toLocalDateTime()
            : LocalDateTime.ofInstant(timestamp.toInstant(), zone(calendar));
    return switch (value) {
      case Date _ -> local.toLocalDate();
      case Time _ -> local.toLocalTime();
      default -> local;
    };
  }

  static Timestamp toTimestamp(LocalDateTime local, @Nullable Calendar calendar) {
    return calendar == null
        ? Timestamp.valueOf(local)
        : Timestamp.from(local.atZone(zone(calendar)).toInstant());
  }

  static Date toDate(LocalDate date, @Nullable Calendar calendar) {
    return new Date(toTimestamp(date.atStartOfDay(), calendar).getTime());
  }

  static Time toTime(LocalTime time, @Nullable Calendar calendar) {
    return new Time(toTimestamp(LocalDate.EPOCH.atTime(time), calendar).getTime());
  }

  private static ZoneId zone(Calendar calendar) {
    return calendar.getTimeZone().toZoneId();
  }
}
