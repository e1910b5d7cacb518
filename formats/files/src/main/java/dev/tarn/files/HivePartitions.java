package dev.tarn.files;

import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} folders in the locations of a table's files. */
final class HivePartitions {

  /**
   * Some writers name the folder for NULL this way. In a text column, or if escaped, it is ordinary
   * text.
   */
  private static final String BARE_NULL = "NULL";

  /** The value of each key in each file, still escaped. Keys match in any letter case. */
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

  /**
   * Chooses a key's type. The type that the writers declared is used if it holds all of the key's
   * values. Otherwise the type is inferred from the values.
   */
  Type type(String key, Set<Type> declared) {
    Set<String> values = distinctValues(key);
    Type common = ScalarType.NULL;
    for (Type type : declared) {
      common = common == null ? null : Widening.commonType(common, type);
    }
    if (!declared.isEmpty() && common != null && PartitionText.allParse(values, common)) {
      return common;
    }
    return declared.contains(ScalarType.VARCHAR)
        ? ScalarType.VARCHAR
        : PartitionText.inferType(values);
  }

  /** The type that holds a key's values as numbers, or null unless all of them are digits. */
  @Nullable Type numberType(String key) {
    return PartitionText.numberType(distinctValues(key));
  }

  private Set<String> distinctValues(String key) {
    Set<String> distinct = new HashSet<>();
    for (String text : Objects.requireNonNull(texts.get(key))) {
      if (text != null && !text.equals(BARE_NULL)) {
        distinct.add(unescape(text));
      }
    }
    return distinct;
  }

  /** A key's value in a file, given its {@link #type}. */
  @Nullable Object value(String key, int file, Type type) {
    String text = Objects.requireNonNull(texts.get(key))[file];
    return text == null ? null : PartitionText.parse(unescape(text), type);
  }

  /**
   * Decodes each %XX. Unlike in a URL's query, a plus sign and a stray percent sign are left as
   * they are. If the decoded bytes are not valid UTF-8, the whole name is left as it is.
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
    String text = decoded.toString(StandardCharsets.UTF_8);
    return Arrays.equals(text.getBytes(StandardCharsets.UTF_8), decoded.toByteArray())
        ? text
        : name;
  }
}
