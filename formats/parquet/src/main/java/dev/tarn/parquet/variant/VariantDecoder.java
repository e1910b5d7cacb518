package dev.tarn.parquet.variant;

import dev.tarn.api.SqlState;
import dev.tarn.api.column.Values;
import dev.tarn.api.column.Views;
import dev.tarn.api.type.ScalarType;
import dev.tarn.parquet.encoding.FormatException;
import dev.tarn.parquet.encoding.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes binary VARIANT values of one row as JSON. A read outside the bytes throws {@link
 * IndexOutOfBoundsException}.
 */
final class VariantDecoder {
  private static final int MAX_DEPTH = 500;
  private static final int MAX_JSON_LENGTH = 128 << 20;
  private static final int PRIMITIVE = 0;
  private static final int SHORT_STRING = 1;
  private static final int OBJECT = 2;
  private static final int REPLACEMENT_CHARACTER = 0xFFFD;

  private final byte[] metadata;
  private final JsonText json;

  VariantDecoder(byte[] metadata, JsonText json) {
    this.metadata = metadata;
    this.json = json;
    if ((metadata[0] & 0x0F) != 1) {
      throw FormatException.unsupported("version " + (metadata[0] & 0x0F) + " of VARIANT");
    }
  }

  void write(byte[] value) {
    new Walk(value).write(0, 0);
  }

  /** Gives the name of each field of an object, and an action that writes its value. */
  void forEachField(byte[] object, BiConsumer<String, Runnable> action) {
    FormatException.check(
        (object[0] & 3) == OBJECT, "a VARIANT has shredded fields but is not an object");
    new Walk(object).forEachField(0, 0, action);
  }

  private String name(int id) {
    int width = ((metadata[0] >>> 6) & 3) + 1;
    int count = unsigned(metadata, 1, width);
    int offsets = 1 + width;
    int start = unsigned(metadata, offsets + Objects.checkIndex(id, count) * width, width);
    int end = unsigned(metadata, offsets + (id + 1) * width, width);
    return text(metadata, offsets + (count + 1) * width + start, end - start);
  }

  private static String text(byte[] bytes, int at, int length) {
    String text = new String(bytes, at, length, StandardCharsets.UTF_8);
    // Malformed bytes have become the replacement character, which valid text may have too.
    if (text.indexOf(REPLACEMENT_CHARACTER) >= 0
        && !Arrays.equals(
            text.getBytes(StandardCharsets.UTF_8), Arrays.copyOfRange(bytes, at, at + length))) {
      throw Utf8.malformed();
    }
    return text;
  }

  /** A size or an offset, which cannot be larger than the largest array. */
  private static int unsigned(byte[] bytes, int at, int width) {
    long value = signed(bytes, at, width) & Views.lowBytes(width);
    return (int) Objects.checkIndex(value, Integer.MAX_VALUE);
  }

  private static long signed(byte[] bytes, int at, int width) {
    long value = bytes[at + width - 1];
    for (int i = width - 2; i >= 0; i--) {
      value = (value << 8) | (bytes[at + i] & 0xFF);
    }
    return value;
  }

  private final class Walk {
    private final byte[] bytes;
    private int visited;

    Walk(byte[] bytes) {
      this.bytes = bytes;
    }

    void write(int at, int depth) {
      // Each value takes at least one byte, so more visits than bytes mean that offsets
      // share values, which could multiply the work.
      FormatException.check(++visited <= bytes.length, "the parts of a VARIANT overlap");
      if (depth > MAX_DEPTH || json.length() > MAX_JSON_LENGTH) {
        throw new FormatException(
            SqlState.LIMIT_EXCEEDED,
            "a VARIANT is nested more than 500 deep, or is more than 128 MB of JSON");
      }
      int header = (bytes[at] & 0xFF) >>> 2;
      switch (bytes[at] & 3) {
        case PRIMITIVE -> json.scalar(primitive(header, at + 1));
        case SHORT_STRING -> json.string(text(bytes, at + 1, header));
        case OBJECT -> json.object(fields -> forEachField(at, depth, fields));
        default -> writeArray(header, at + 1, depth);
      }
    }

    void forEachField(int at, int depth, BiConsumer<String, Runnable> action) {
      int header = (bytes[at] & 0xFF) >>> 2;
      int offsetWidth = (header & 3) + 1;
      int idWidth = ((header >>> 2) & 3) + 1;
      int countWidth = (header & 16) == 0 ? 1 : 4;
      int count = Objects.checkIndex(unsigned(bytes, at + 1, countWidth), bytes.length);
      int ids = at + 1 + countWidth;
      int offsets = ids + count * idWidth;
      int values = offsets + (count + 1) * offsetWidth;
      for (int i = 0; i < count; i++) {
        int value = values + unsigned(bytes, offsets + i * offsetWidth, offsetWidth);
        action.accept(
            name(unsigned(bytes, ids + i * idWidth, idWidth)), () -> write(value, depth + 1));
      }
    }

    private void writeArray(int header, int at, int depth) {
      int offsetWidth = (header & 3) + 1;
      int countWidth = (header & 4) == 0 ? 1 : 4;
      int count = Objects.checkIndex(unsigned(bytes, at, countWidth), bytes.length);
      int offsets = at + countWidth;
      int values = offsets + (count + 1) * offsetWidth;
      json.array(
          count,
          i -> write(values + unsigned(bytes, offsets + i * offsetWidth, offsetWidth), depth + 1));
    }

    private @Nullable Object primitive(int type, int at) {
      return switch (type) {
        case 0 -> null;
        case 1, 2 -> type == 1;
        case 3, 4, 5, 6 -> signed(bytes, at, 1 << (type - 3));
        case 7 -> Double.longBitsToDouble(signed(bytes, at, 8));
        case 8, 9, 10 -> decimal(at, 4 << (type - 8));
        case 11 -> Values.fromLong(ScalarType.DATE, signed(bytes, at, 4));
        case 12 -> Values.fromLong(ScalarType.TIMESTAMPTZ, signed(bytes, at, 8));
        case 13 -> Values.fromLong(ScalarType.TIMESTAMP, signed(bytes, at, 8));
        case 14 -> Float.intBitsToFloat((int) signed(bytes, at, 4));
        case 15 -> range(at + 4, unsigned(bytes, at, 4));
        case 16 -> text(bytes, at + 4, unsigned(bytes, at, 4));
        case 17 -> Values.fromLong(ScalarType.TIME, signed(bytes, at, 8));
        case 18 -> Values.fromLong(ScalarType.TIMESTAMPTZ_NS, signed(bytes, at, 8));
        case 19 -> Values.fromLong(ScalarType.TIMESTAMP_NS, signed(bytes, at, 8));
        case 20 ->
            new UUID(
                Long.reverseBytes(signed(bytes, at, 8)),
                Long.reverseBytes(signed(bytes, at + 8, 8)));
        default -> throw FormatException.unsupported("the VARIANT type " + type);
      };
    }

    private BigDecimal decimal(int at, int width) {
      byte[] bigEndian = new byte[width];
      for (int i = 0; i < width; i++) {
        bigEndian[i] = bytes[at + width - i];
      }
      return new BigDecimal(new BigInteger(bigEndian), bytes[at] & 0xFF);
    }

    private byte[] range(int at, int length) {
      return Arrays.copyOfRange(
          bytes, Objects.checkFromIndexSize(at, length, bytes.length), at + length);
    }
  }
}
