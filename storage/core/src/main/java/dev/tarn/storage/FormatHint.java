package dev.tarn.storage;

import dev.tarn.api.table.FormatDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the descriptor of a format whose module is not on the class path. It lets the
 * engine recognize the format's tables, so that it never reads or overwrites them as plain files,
 * and name the artifact that is missing. The hints are listed in {@code format-hints.properties}.
 *
 * @param artifact the Maven artifact that provides the format
 */
public record FormatHint(
    String name,
    String function,
    String artifact,
    List<String> extensions,
    FormatDescriptor.@Nullable Marker marker)
    implements FormatDescriptor {

  /** All hints, whether or not their modules are present. */
  public static List<FormatHint> all() {
    Properties hints = new Properties();
    try (InputStream in = FormatHint.class.getResourceAsStream("format-hints.properties")) {
      hints.load(Objects.requireNonNull(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return words(hints.getProperty("formats")).stream().map(name -> parse(hints, name)).toList();
  }

  private static FormatHint parse(Properties hints, String name) {
    String folder = hints.getProperty(name + ".marker.folder");
    return new FormatHint(
        name,
        hints.getProperty(name + ".function"),
        hints.getProperty(name + ".artifact"),
        words(hints.getProperty(name + ".extensions", "")),
        folder == null
            ? null
            : new Marker(
                folder,
                hints.getProperty(name + ".marker.fileName"),
                Integer.parseInt(hints.getProperty(name + ".marker.priority"))));
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
  }
}
