package dev.tarn.api;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Converts SQL values to an application's objects. Types that do not match are reported when the
 * converter is created, before any value is read.
 */
final class FromSql {
  private static final Map<Class<?>, Function<Number, Object>> NUMBERS =
      Map.of(
          Byte.class, number -> exact(number).byteValueExact(),
          Short.class, number -> exact(number).shortValueExact(),
          Integer.class,
              number ->
                  number instanceof Long whole
                      ? Math.toIntExact(whole)
                      : exact(number).intValueExact(),
          Long.class,
              number ->
                  number instanceof Long ? number : Long.valueOf(exact(number).longValueExact()),
          BigInteger.class, number -> exact(number).toBigIntegerExact(),
          BigDecimal.class, FromSql::exact,
          Float.class, Number::floatValue,
          Double.class, Number::doubleValue);

  private FromSql() {}

  static String naming(Field field) {
    return "The column \"" + field.name() + "\"";
  }

  /** Creates a converter. {@code what} names the value in error messages. */
  static JavaTypes.Converter converter(Type type, java.lang.reflect.Type java, String what) {
    Function<Object, Object> conversion =
        type == ScalarType.NULL ? Function.identity() : conversion(type, java, what);
    boolean primitive = java instanceof Class<?> plain && plain.isPrimitive();
    return value -> {
      if (value == null && primitive) {
        throw new TarnException(
            SqlState.DATA_EXCEPTION,
            what + " is NULL, which no " + java.getTypeName() + " can hold");
      }
      try {
        return value == null ? null : conversion.apply(value);
      } catch (ArithmeticException | NumberFormatException e) {
        throw new TarnException(
            SqlState.NUMERIC_OUT_OF_RANGE,
            "%s is %s, which no %s can hold".formatted(what, value, java.getTypeName()),
            e);
      }
    };
  }

  private static Function<Object, Object> conversion(
      Type type, java.lang.reflect.Type java, String what) {
    Class<?> target = JavaTypes.boxed(java);
    Function<Number, Object> numeric = NUMBERS.get(target);
    if (numeric != null && isNumber(type)) {
      return value -> numeric.apply((Number) value);
    }
    if (type instanceof ListType list && target == List.class) {
      JavaTypes.Converter element = converter(list.element(), JavaTypes.argument(java, 0), what);
      return value -> ((List<?>) value).stream().<@Nullable Object>map(element::convert).toList();
    }
    if (type instanceof MapType map && target == Map.class) {
      return toMap(
          converter(map.key(), JavaTypes.argument(java, 0), what),
          converter(map.value(), JavaTypes.argument(java, 1), what));
    }
    if (type instanceof StructType struct && target.isRecord()) {
      JavaTypes.Converter record = toRecord(struct.fields(), target);
      return value -> Objects.requireNonNull(record.convert(value));
    }
    if (target == Object.class) {
      return Function.identity();
    }
    if (type.isNested() || !plain(type).equals(JavaTypes.sqlType(java))) {
      throw new TarnException(
          SqlState.DATATYPE_MISMATCH,
          "%s is %s, which cannot be read as %s".formatted(what, type, java.getTypeName()));
    }
    if (target.isEnum()) {
      return toEnum(target, what);
    }
    return target == OffsetDateTime.class
        ? value -> ((Instant) value).atOffset(ZoneOffset.UTC)
        : Function.identity();
  }

  private static boolean isNumber(Type type) {
    return type instanceof DecimalType
        || type.layout() == Layout.DOUBLE
        || (type instanceof ScalarType scalar && scalar.isInteger());
  }

  /** Maps a type to the default SQL type of its Java class, such as JSON to VARCHAR. */
  private static Type plain(Type type) {
    return switch (type) {
      case ScalarType.JSON -> ScalarType.VARCHAR;
      case ScalarType.TIME_NS -> ScalarType.TIME;
      case ScalarType.TIMESTAMP_NS -> ScalarType.TIMESTAMP;
      case ScalarType.TIMESTAMPTZ_NS -> ScalarType.TIMESTAMPTZ;
      default -> type;
    };
  }

  private static BigDecimal exact(Number number) {
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }

  private static Function<Object, Object> toEnum(Class<?> target, String what) {
    Map<String, Object> constants = new HashMap<>();
    for (Object constant : target.getEnumConstants()) {
      constants.put(((Enum<?>) constant).name(), constant);
    }
    return name -> {
      Object constant = constants.get((String) name);
      if (constant == null) {
        throw new TarnException(
            SqlState.DATA_EXCEPTION,
            "%s is '%s', which is no %s".formatted(what, name, target.getSimpleName()));
      }
      return constant;
    };
  }

  private static Function<Object, Object> toMap(
      JavaTypes.Converter key, JavaTypes.Converter value) {
    return entries -> {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (Object entry : (List<?>) entries) {
        List<?> pair = (List<?>) entry;
        map.put(key.convert(pair.get(0)), value.convert(pair.get(1)));
      }
      return map;
    };
  }

  static JavaTypes.Converter toRecord(List<Field> fields, Class<?> record) {
    RecordComponent[] components = record.getRecordComponents();
    int[] sources =
        Arrays.stream(components).mapToInt(component -> source(fields, component)).toArray();
    List<JavaTypes.Converter> converters = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      Field field = fields.get(sources[i]);
      converters.add(converter(field.type(), components[i].getGenericType(), naming(field)));
    }
    Constructor<?> constructor = constructor(record);
    return JavaTypes.keepingNull(
        values -> {
          @Nullable Object[] arguments = new Object[sources.length];
          for (int i = 0; i < sources.length; i++) {
            arguments[i] = converters.get(i).convert(((List<?>) values).get(sources[i]));
          }
          try {
            return constructor.newInstance(arguments);
          } catch (ReflectiveOperationException e) {
            throw JavaTypes.failed(record, e);
          }
        });
  }

  private static Constructor<?> constructor(Class<?> record) {
    try {
      return JavaTypes.opened(
          record.getDeclaredConstructor(
              Arrays.stream(record.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new)));
    } catch (NoSuchMethodException e) {
      throw JavaTypes.failed(record, e);
    }
  }

  /**
   * Finds the field that has a component's exact name. If there is none, letter case and
   * underscores are ignored.
   */
  private static int source(List<Field> fields, RecordComponent component) {
    String name = component.getName();
    int[] found = matching(fields, name::equals);
    if (found.length == 0) {
      found =
          matching(fields, other -> other.replace("_", "").equalsIgnoreCase(name.replace("_", "")));
    }
    if (found.length != 1) {
      throw new TarnException(
          found.length == 0 ? SqlState.UNDEFINED_COLUMN : SqlState.AMBIGUOUS_COLUMN,
          "%s.%s needs exactly one column of its name among %s"
              .formatted(
                  component.getDeclaringRecord().getSimpleName(),
                  name,
                  fields.stream().map(Field::name).toList()));
    }
    return found[0];
  }

  private static int[] matching(List<Field> fields, Predicate<String> name) {
    return IntStream.range(0, fields.size()).filter(i -> name.test(fields.get(i).name())).toArray();
  }
}
