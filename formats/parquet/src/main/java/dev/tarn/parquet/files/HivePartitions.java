package dev.tarn.parquet.files;

import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.parquet.write.HivePath;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} folders in the locations of a table's files. */
final class HivePartitions {

  /** How some writers name the folder of NULL. Among text, or with an escape, it is text. */
  private static final String BARE_NULL = "NULL";

  /** A number with a leading zero is a code, and stays text. */
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,18}");

  private static final Pattern DATE = Pattern.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}");
  private static final Pattern TIMESTAMP =
      Pattern.compile(DATE + "[ T][0-9]{2}:[0-9]{2}:[0-9]{2}(\\.[0-9]{1,6})?");
  private static final List<Type> INFERRED =
      List.of(ScalarType.BIGINT, ScalarType.DATE, ScalarType.TIMESTAMP);

  /** For each key, in any letter case, its text in each file, with its escapes. */
  private final Map<String, @Nullable String[]> texts =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  HivePartitions(List<String> locations) {
    for (int file = 0; file < locations.size(); file++) {
      String[] names = locations.get(file).split("/", -1);
      for (int i = 0; i < names.length - 1; i++) {
        int equals = names[i].indexOf('=');
        if (equals > 0) {
          String text = names[i].substring(equals + 1);
          texts
                  .computeIfAbsent(
                      unescape(names[i].substring(0, equals)), _ -> new String[locations.size()])[
                  file] =
              text.equals(HivePath.NULL) ? null : text;
        }
      }
    }
  }

  /** The keys, ordered by name. */
  Set<String> keys() {
    return texts.keySet();
  }

  /** The first of BIGINT, DATE, TIMESTAMP and VARCHAR that all of a key's values have. */
  Type inferType(String key) {
    Set<String> distinct = new HashSet<>();
    for (String text : Objects.requireNonNull(texts.get(key))) {
      if (text != null && !text.equals(BARE_NULL)) {
        distinct.add(unescape(text));
      }
    }
    return INFERRED.stream()
        .filter(
            type ->
                !distinct.isEmpty()
                    && distinct.stream().allMatch(text -> parse(text, type) != null))
        .findFirst()
        .orElse(ScalarType.VARCHAR);
  }

  /** A key's value in a file, where {@code type} is its {@linkplain #inferType inferred type}. */
  @Nullable Object value(String key, int file, Type type) {
    String text = Objects.requireNonNull(texts.get(key))[file];
    return text == null ? null : parse(unescape(text), type);
  }

  private static @Nullable Object parse(String text, Type type) {
    try {
      return switch ((ScalarType) type) {
        case BIGINT -> INTEGER.matcher(text).matches() ? Long.valueOf(text) : null;
        case DATE -> DATE.matcher(text).matches() ? LocalDate.parse(text) : null;
        case TIMESTAMP ->
            TIMESTAMP.matcher(text).matches() ? LocalDateTime.parse(text.replace(' ', 'T')) : null;
        default -> text;
      };
    } catch (NumberFormatException | DateTimeParseException _) {
      return null;
    }
  }

  /**
   * Decodes each %XX. Unlike in a URL's query, a plus sign and a stray percent sign stand for
   * themselves.
   */
  private static String unescape(String name) {
    if (name.indexOf('%') < 0) {
      return name;
    }
    byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
    ByteArrayOutputStream decoded = new ByteArrayOutputStream();
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '%'
          && i + 2 < bytes.length
          && HexFormat.isHexDigit(bytes[i + 1])
          && HexFormat.isHexDigit(bytes[i + 2])) {
        decoded.write(
            16 * HexFormat.fromHexDigit(bytes[i + 1]) + HexFormat.fromHexDigit(bytes[i + 2]));
        i += 2;
      } else {
        decoded.write(bytes[i]);
      }
    }
    return decoded.toString(StandardCharsets.UTF_8);
  }
}
