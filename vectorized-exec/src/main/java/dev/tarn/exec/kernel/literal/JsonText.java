package dev.tarn.exec.kernel.literal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.tarn.exec.kernel.Bytes;
import java.io.IOException;

/** Reads JSON text with Jackson's streaming parser, which refuses nesting deeper than 1000. */
public final class JsonText {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Bytes.MAX_LENGTH).build())
          .build();

  private JsonText() {}

  public static JsonParser open(Bytes text) throws IOException {
    return FACTORY.createParser(text.array(), 0, text.length());
  }

  /** Whether the text is exactly one JSON value. */
  public static boolean isValid(Bytes text) {
    try (JsonParser parser = open(text)) {
      return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
    } catch (IOException _) {
      return false;
    }
  }
}
