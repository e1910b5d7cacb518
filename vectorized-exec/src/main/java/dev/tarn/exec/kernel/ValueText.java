package dev.tarn.exec.kernel;

import dev.tarn.api.TarnException;
import dev.tarn.api.type.Type;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Single values as the text that a cast to VARCHAR gives, and back. */
@SuppressWarnings("DoNotCallSuggester")
public final class ValueText {
  private ValueText() {}

  /** The text of a value, or {@code NULL}. */
  public static String of(Type type, @Nullable Object value, ZoneId zone) {
    throw TarnException.unsupported("Printing " + type);
  }

  /** The value that a cast of the text gives, or the cast's error. */
  public static Object parse(Type type, String text, ZoneId zone) {
    throw TarnException.unsupported("Parsing " + type);
  }
}
