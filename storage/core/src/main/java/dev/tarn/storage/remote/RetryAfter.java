package dev.tarn.storage.remote;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The Retry-After header, in which a server says how long a client should wait (RFC 9110). */
public final class RetryAfter {
  /**
   * The longest that one request waits in all at a server's demand. If the server demands more, the
   * request fails at once, because repeating it earlier would only add to the server's load.
   */
  public static final Duration LIMIT = Duration.ofMinutes(1);

  private static final int MOST_DIGITS = 12;

  /** HTTP's date format, and the two obsolete ones that a client must still accept. */
  private static final List<DateTimeFormatter> DATE_FORMATS =
      List.of(
          DateTimeFormatter.RFC_1123_DATE_TIME,
          DateTimeFormatter.ofPattern("EEEE, dd-MMM-yy HH:mm:ss 'GMT'", Locale.US),
          DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US));

  private RetryAfter() {}

  /**
   * The wait that an answer asks for, or zero if it asks for none. A date is compared with the
   * answer's own Date header, so that it does not matter if this machine's clock is wrong.
   *
   * @param headers gives the answer's header of a name, or null
   */
  public static Duration of(Function<String, @Nullable String> headers) {
    String value = Objects.requireNonNullElse(headers.apply("Retry-After"), "").strip();
    if (value.matches("\\d+")) {
      return Duration.ofSeconds(
          Long.parseLong(value.length() > MOST_DIGITS ? "9".repeat(MOST_DIGITS) : value));
    }
    Instant until = date(value);
    if (until == null) {
      return Duration.ZERO;
    }
    Instant now = date(Objects.requireNonNullElse(headers.apply("Date"), ""));
    Duration wait = Duration.between(now == null ? Instant.now() : now, until);
    return wait.isNegative() ? Duration.ZERO : wait;
  }

  private static @Nullable Instant date(String text) {
    for (DateTimeFormatter format : DATE_FORMATS) {
      try {
        return format.withZone(ZoneOffset.UTC).parse(text, Instant::from);
      } catch (DateTimeParseException _) {
        // The text may be in the next format.
      }
    }
    return null;
  }
}
