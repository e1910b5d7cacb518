package dev.tarn.iceberg;

import dev.tarn.api.column.Values;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Converts single values between the forms of Iceberg's library and those of {@link Values}. */
final class IcebergValues {
  /** Beyond this many years from 1970, Iceberg's transforms overflow. */
  private static final long FARTHEST_DAYS = 365L * 100_000;

  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private IcebergValues() {}

  /** A partition value, a default or a bound. */
  static @Nullable Object toTarn(Type type, @Nullable Object value) {
    return switch (value) {
      case null -> null;
      case Float number -> number.doubleValue();
      case Double number -> number;
      case BigDecimal number ->
          number.setScale(((DecimalType) type).scale(), RoundingMode.UNNECESSARY);
      case Number number -> Values.fromLong(type, number.longValue());
      case CharSequence text -> text.toString();
      case ByteBuffer bytes -> ByteBuffers.toByteArray(bytes);
      default -> value;
    };
  }

  /** A new file's partition value or bound. */
  static @Nullable Object fromTarn(Type type, @Nullable Object value) {
    return switch (value) {
      case null -> null;
      case Double number when type == ScalarType.REAL -> Float.valueOf(number.floatValue());
      case Long number when type == ScalarType.INTEGER -> Integer.valueOf(number.intValue());
      case LocalDate date -> Integer.valueOf((int) date.toEpochDay());
      case LocalTime _, LocalDateTime _, Instant _ -> Long.valueOf(Values.toLong(type, value));
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      default -> value;
    };
  }

  /** A file's lower or upper bound, or null if it has none that can be trusted. */
  static @Nullable Object bound(NestedField field, Type type, @Nullable ByteBuffer bytes) {
    if (bytes == null) {
      return null;
    }
    // Writers disagree on the order of UUIDs, and a column that was a date has 4-byte bounds.
    boolean usable =
        switch (field.type().typeId()) {
          case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DATE, TIME, STRING, FIXED, BINARY, DECIMAL ->
              true;
          case TIMESTAMP, TIMESTAMP_NANO -> bytes.remaining() == Long.BYTES;
          default -> false;
        };
    try {
      return usable ? toTarn(type, Conversions.fromByteBuffer(field.type(), bytes)) : null;
    } catch (RuntimeException _) {
      // Such as text that was cut in the middle of a character.
      return null;
    }
  }

  /** A literal that Iceberg orders as SQL does, or null if there is none. */
  static @Nullable Literal<?> literal(Type type, @Nullable Object value) {
    return switch (value) {
      case Boolean flag -> Literal.of(flag);
      case Long number -> Literal.of(number);
      case BigDecimal number -> Literal.of(number);
      case String text -> Literal.of(text);
      case byte[] bytes -> Literal.of(ByteBuffer.wrap(bytes));
      case UUID id -> Literal.of(id);
      case LocalDate date ->
          Math.abs(date.toEpochDay()) < FARTHEST_DAYS ? Literal.of((int) date.toEpochDay()) : null;
      case LocalTime time -> Literal.of(Values.toLong(type, time));
      case LocalDateTime _, Instant _ ->
          timestamp(type, Values.toLong(type, Objects.requireNonNull(value)));
      case null, default -> null;
    };
  }

  private static @Nullable Literal<?> timestamp(Type type, long slot) {
    if (type == ScalarType.TIMESTAMP_NS || type == ScalarType.TIMESTAMPTZ_NS) {
      return slot == Long.MIN_VALUE || slot == Long.MAX_VALUE ? null : Expressions.nanos(slot);
    }
    return Math.abs(slot / MICROS_PER_DAY) < FARTHEST_DAYS ? Expressions.micros(slot) : null;
  }
}
