package dev.tarn.jdbc;

import dev.tarn.engine.ClockReading;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts the date classes of {@code java.sql}, which stand for a clock reading in a calendar's
 * zone, or with no calendar in the JVM's. They go field by field, since those classes count days
 * before 1582 and offsets before 1900 otherwise than {@code java.time} does.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's classes extend it.
final class LegacyTimes {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private LegacyTimes() {}

  static @Nullable Object toParameter(java.util.@Nullable Date value, @Nullable Calendar calendar) {
    if (value == null) {
      return null;
    }
    Temporal local = toLocal(value, calendar);
    return local instanceof LocalDateTime time ? new ClockReading(time, value.toInstant()) : local;
  }

  private static Temporal toLocal(java.util.Date value, @Nullable Calendar calendar) {
    Calendar fields = new GregorianCalendar(zone(calendar));
    fields.setTime(value);
    int year =
        fields.get(Calendar.ERA) == GregorianCalendar.BC
            ? 1 - fields.get(Calendar.YEAR)
            : fields.get(Calendar.YEAR);
    LocalDate date =
        LocalDate.of(year, fields.get(Calendar.MONTH) + 1, 1)
            .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1L);
    LocalTime time =
        LocalTime.of(
            fields.get(Calendar.HOUR_OF_DAY),
            fields.get(Calendar.MINUTE),
            fields.get(Calendar.SECOND),
            value instanceof Timestamp exact
                ? exact.getNanos()
                : fields.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
    return switch (value) {
      case Date _ -> date;
      case Time _ -> time;
      default -> date.atTime(time);
    };
  }

  static Timestamp toTimestamp(LocalDateTime local, @Nullable Calendar calendar) {
    Calendar fields = new GregorianCalendar(zone(calendar));
    fields.clear();
    fields.set(Calendar.ERA, local.get(ChronoField.ERA));
    fields.set(
        local.get(ChronoField.YEAR_OF_ERA),
        local.getMonthValue() - 1,
        local.getDayOfMonth(),
        local.getHour(),
        local.getMinute(),
        local.getSecond());
    Timestamp timestamp = new Timestamp(fields.getTimeInMillis());
    timestamp.setNanos(local.getNano());
    return timestamp;
  }

  static Date toDate(LocalDate date, @Nullable Calendar calendar) {
    return new Date(toTimestamp(date.atStartOfDay(), calendar).getTime());
  }

  static Time toTime(LocalTime time, @Nullable Calendar calendar) {
    return new Time(toTimestamp(LocalDate.EPOCH.atTime(time), calendar).getTime());
  }

  static TimeZone zone(@Nullable Calendar calendar) {
    return calendar == null ? TimeZone.getDefault() : calendar.getTimeZone();
  }
}
