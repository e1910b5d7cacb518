package dev.tarn.parquet.variant;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Writes JSON documents, one after another. Values for which JSON has no type become strings. */
final class JsonText {
  /** The nesting is not limited here, because {@link VariantDecoder} has a limit of its own. */
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .characterEscapes(new Escapes())
          .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
          .rootValueSeparator("")
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
          .build();

  private final StringWriter text = new StringWriter();
  private final JsonGenerator generator;

  JsonText() {
    try {
      generator = FACTORY.createGenerator(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the document that has been written, and starts the next one. */
  String take() {
    write(generator::flush);
    String document = text.toString();
    text.getBuffer().setLength(0);
    return document;
  }

  /** The number of characters in the current document so far. */
  int length() {
    return text.getBuffer().length() + generator.getOutputBuffered();
  }

  /** Appends a value that is not nested, as {@link dev.tarn.api.column.Values} describes it. */
  void scalar(@Nullable Object value) {
    switch (value) {
      case null -> literal("null");
      case Boolean _, Long _, BigInteger _ -> literal(value.toString());
      case BigDecimal number -> literal(number.toPlainString());
      case Number number when Double.isFinite(number.doubleValue()) -> literal(number.toString());
      case byte[] bytes -> string(Base64.getEncoder().encodeToString(bytes));
      case LocalTime time -> string(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
      case LocalDateTime time -> string(timestamp(time));
      case Instant time ->
          string(timestamp(LocalDateTime.ofInstant(time, ZoneOffset.UTC)) + "+00:00");
      default -> string(value.toString());
    }
  }

  private static String timestamp(LocalDateTime time) {
    return time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  /**
   * Appends an object. For each field, {@code fields} supplies the name and an action that appends
   * the value.
   */
  void object(Consumer<BiConsumer<String, Runnable>> fields) {
    write(generator::writeStartObject);
    fields.accept(
        (name, value) -> {
          write(() -> generator.writeFieldName(name));
          value.run();
        });
    write(generator::writeEndObject);
  }

  void array(int length, IntConsumer appendElement) {
    write(generator::writeStartArray);
    for (int i = 0; i < length; i++) {
      appendElement.accept(i);
    }
    write(generator::writeEndArray);
  }

  void string(String value) {
    write(() -> generator.writeString(value));
  }

  private void literal(String json) {
    write(() -> generator.writeRawValue(json));
  }

  private interface GeneratorCall {
    void run() throws IOException;
  }

  private static void write(GeneratorCall call) {
    try {
      call.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Jackson's usual escapes, except that backspace and form feed are written as code points. */
  private static final class Escapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;
    private final int[] codes = standardAsciiEscapesForJSON();

    Escapes() {
      codes['\b'] = ESCAPE_STANDARD;
      codes['\f'] = ESCAPE_STANDARD;
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }
}
