package dev.tarn.jdbc;

import dev.tarn.engine.session.ZonedTimestamp;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Converts between the date classes of {@code java.sql} and those of {@code java.time}. A {@code
 * java.sql} value means a local time in the given calendar's zone, or in the JVM's zone if there is
 * no calendar. The conversion goes field by field, because the two families disagree on dates
 * before 1582 and on zone offsets before 1900.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's classes extend it.
final class LegacyTimes {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private static final Map<Class<?>, Class<?>> JDBC_CLASSES =
      Map.of(
          LocalDate.class, Date.class,
          LocalTime.class, Time.class,
          LocalDateTime.class, Timestamp.class);

  private LegacyTimes() {}

  static @Nullable Object toParameter(java.util.@Nullable Date value, @Nullable Calendar calendar) {
    if (value == null) {
      return null;
    }
    Temporal local = toLocal(value, calendar);
    return local instanceof LocalDateTime time
        ? new ZonedTimestamp(time, value.toInstant())
        : local;
  }

  private static Temporal toLocal(java.util.Date value, @Nullable Calendar calendar) {
    if (value instanceof Exact exact && calendar == null) {
      return exact.local();
    }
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

  /**
   * Returns the class that JDBC prescribes for values that the Java API returns as {@code
   * valueClass}.
   */
  static Class<?> jdbcClass(Class<?> valueClass) {
    return JDBC_CLASSES.getOrDefault(valueClass, valueClass);
  }

  /**
   * Converts a value to its {@link #jdbcClass}. If that class cannot hold the value exactly, the
   * result is a subclass that also keeps the original. It then prints, converts and binds as a
   * parameter without loss.
   */
  static @Nullable Object toJdbcClass(@Nullable Object value) {
    return switch (value) {
      case LocalDate date -> {
        Date plain = toDate(date, null);
        yield isExact(plain::toLocalDate, date) ? plain : new ExactDate(plain.getTime(), date);
      }
      case LocalTime time -> {
        Time plain = toTime(time, null);
        yield plain.toLocalTime().equals(time) ? plain : new ExactTime(plain.getTime(), time);
      }
      case LocalDateTime time -> {
        Timestamp plain = toTimestamp(time, null);
        yield isExact(plain::toLocalDateTime, time) ? plain : new ExactTimestamp(plain, time);
      }
      case null, default -> value;
    };
  }

  private static boolean isExact(Supplier<Temporal> convertedBack, Temporal value) {
    int year = value.get(ChronoField.YEAR);
    return year >= 1 && year <= 9999 && convertedBack.get().equals(value);
  }

  /**
   * A value that the classes of {@code java.sql} would change: a fraction of a second in a time, an
   * hour that the JVM's zone skips, or a day that their calendar lacks.
   */
  private sealed interface Exact {
    Temporal local();
  }

  private static final class ExactDate extends Date implements Exact {
    private final LocalDate local;

    ExactDate(long millis, LocalDate local) {
      super(millis);
      this.local = local;
    }

    @Override
    public Temporal local() {
      return local;
    }

    @Override
    public LocalDate toLocalDate() {
      return local;
    }

    @Override
    public String toString() {
      return local.toString();
    }
  }

  private static final class ExactTime extends Time implements Exact {
    private final LocalTime local;

    ExactTime(long millis, LocalTime local) {
      super(millis);
      this.local = local;
    }

    @Override
    public Temporal local() {
      return local;
    }

    @Override
    public LocalTime toLocalTime() {
      return local;
    }

    @Override
    public String toString() {
      return local.toString();
    }
  }

  private static final class ExactTimestamp extends Timestamp implements Exact {
    private final LocalDateTime local;

    ExactTimestamp(Timestamp nearest, LocalDateTime local) {
      super(nearest.getTime());
      setNanos(nearest.getNanos());
      this.local = local;
    }

    @Override
    public Temporal local() {
      return local;
    }

    @Override
    public LocalDateTime toLocalDateTime() {
      return local;
    }

    @Override
    public String toString() {
      return local.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(local);
    }
  }

  static TimeZone zone(@Nullable Calendar calendar) {
    return calendar == null ? TimeZone.getDefault() : calendar.getTimeZone();
  }
}
