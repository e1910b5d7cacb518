package dev.tarn.api;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.ParameterizedType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Maps Java classes to SQL types, and converts values between the two. Records and user functions
 * use this mapping.
 *
 * <p>Each primitive and its box map to the SQL type of the same width, such as {@code int} to
 * INTEGER. {@code BigInteger} is HUGEINT, {@code BigDecimal} is DECIMAL(38, 10), {@code String} and
 * enums are VARCHAR, and {@code byte[]} is BINARY. {@code LocalDate}, {@code LocalTime} and {@code
 * LocalDateTime} are DATE, TIME and TIMESTAMP, and {@code Instant} and {@code OffsetDateTime} are
 * TIMESTAMPTZ, all in microseconds. {@code UUID} and {@link Interval} map to the types of the same
 * names. A {@code List}, a {@code Map} and a record are a list, a map and a struct.
 */
public final class JavaTypes {
  private static final DecimalType DECIMAL = new DecimalType(DecimalType.MAX_PRECISION, 10);

  private static final Map<Class<?>, Type> SIMPLE =
      Map.ofEntries(
          Map.entry(Boolean.class, ScalarType.BOOLEAN), Map.entry(Byte.class, ScalarType.TINYINT),
          Map.entry(Short.class, ScalarType.SMALLINT), Map.entry(Integer.class, ScalarType.INTEGER),
          Map.entry(Long.class, ScalarType.BIGINT), Map.entry(BigInteger.class, ScalarType.HUGEINT),
          Map.entry(Float.class, ScalarType.REAL), Map.entry(Double.class, ScalarType.DOUBLE),
          Map.entry(BigDecimal.class, DECIMAL), Map.entry(String.class, ScalarType.VARCHAR),
          Map.entry(byte[].class, ScalarType.BINARY), Map.entry(UUID.class, ScalarType.UUID),
          Map.entry(LocalDate.class, ScalarType.DATE), Map.entry(LocalTime.class, ScalarType.TIME),
          Map.entry(LocalDateTime.class, ScalarType.TIMESTAMP),
              Map.entry(Instant.class, ScalarType.TIMESTAMPTZ),
          Map.entry(OffsetDateTime.class, ScalarType.TIMESTAMPTZ),
              Map.entry(Interval.class, ScalarType.INTERVAL));

  private JavaTypes() {}

  /** The SQL type of a class, or of a generic list or map. */
  public static Type sqlType(java.lang.reflect.Type java) {
    return sqlType(java, List.of());
  }

  private static Type sqlType(java.lang.reflect.Type java, List<Class<?>> enclosing) {
    Class<?> raw = boxed(java);
    Type simple = raw.isEnum() ? ScalarType.VARCHAR : SIMPLE.get(raw);
    if (simple != null) {
      return simple;
    }
    if (raw == List.class) {
      return new ListType(sqlType(argument(java, 0), enclosing));
    }
    if (raw == Map.class) {
      return new MapType(
          sqlType(argument(java, 0), enclosing), sqlType(argument(java, 1), enclosing));
    }
    if (!raw.isRecord() || enclosing.contains(raw)) {
      throw new TarnException(
          SqlState.DATATYPE_MISMATCH,
          "No SQL type stands for "
              + java.getTypeName()
              + (raw.isRecord() ? ", which contains itself" : ""));
    }
    List<Class<?>> path = new ArrayList<>(enclosing);
    path.add(raw);
    return new StructType(
        Arrays.stream(raw.getRecordComponents())
            .map(
                component ->
                    new Field(component.getName(), sqlType(component.getGenericType(), path)))
            .toList());
  }

  /** Converts objects to values of a type, as {@link dev.tarn.api.column.Values} describes them. */
  public static Converter toSql(java.lang.reflect.Type java, Type type) {
    return ToSql.converter(java, type);
  }

  /**
   * Converts values of a type to objects. Any number that fits converts to any class of numbers,
   * and a record takes a struct's fields by name, without regard to letter case and underscores.
   */
  public static Converter fromSql(Type type, java.lang.reflect.Type java) {
    return FromSql.converter(type, java, "The value");
  }

  /**
   * Converts rows, as lists of values, to records, or rows of one column to that column's values.
   */
  public static Converter fromRows(List<Field> columns, Class<?> java) {
    if (java.isRecord() && java != Interval.class) {
      return FromSql.toRecord(columns, java);
    }
    if (columns.size() != 1) {
      throw new TarnException(
          SqlState.DATATYPE_MISMATCH,
          "Rows of %d columns are read as records, and %s is none"
              .formatted(columns.size(), java.getName()));
    }
    Field only = columns.getFirst();
    Converter value = FromSql.converter(only.type(), java, FromSql.naming(only));
    return row -> value.convert(((List<?>) Objects.requireNonNull(row)).getFirst());
  }

  /** Converts single values. Any thread may call it. */
  public interface Converter {
    /** Returns the converted value. Java's null stands for SQL's NULL. */
    @Nullable Object convert(@Nullable Object value);
  }

  static Converter keepingNull(Function<Object, Object> conversion) {
    return value -> value == null ? null : conversion.apply(value);
  }

  static Class<?> boxed(java.lang.reflect.Type java) {
    return switch (java) {
      case Class<?> plain -> MethodType.methodType(plain).wrap().returnType();
      case ParameterizedType generic -> boxed(generic.getRawType());
      default -> Object.class;
    };
  }

  static java.lang.reflect.Type argument(java.lang.reflect.Type java, int index) {
    return java instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }

  /** Lets Tarn call the members of a record that is not public. */
  static <T extends AccessibleObject> T opened(T member) {
    if (!member.trySetAccessible()) {
      throw new TarnException(
          SqlState.ACCESS_DENIED, "The module of " + member + " does not open it to Tarn");
    }
    return member;
  }

  static TarnException failed(Class<?> record, ReflectiveOperationException failure) {
    return TarnException.ofUserCode(
        "The record " + record.getSimpleName(),
        Objects.requireNonNullElse(failure.getCause(), failure));
  }
}
