package dev.tarn.api.type;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Values;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns an application's objects into SQL values. */
final class ToSql {
  private ToSql() {}

  static JavaTypes.Converter converter(java.lang.reflect.Type java, Type type) {
    return JavaTypes.keepingNull(
        switch (type) {
          case ScalarType _ -> ToSql::scalar;
          case DecimalType decimal -> value -> decimal((BigDecimal) value, decimal);
          case ListType list -> {
            JavaTypes.Converter element = converter(JavaTypes.argument(java, 0), list.element());
            yield value ->
                ((List<?>) value).stream().<@Nullable Object>map(element::convert).toList();
          }
          case MapType map ->
              entries(
                  converter(JavaTypes.argument(java, 0), map.key()),
                  converter(JavaTypes.argument(java, 1), map.value()));
          case StructType struct -> fields(JavaTypes.boxed(java), struct);
        });
  }

  private static Object scalar(Object value) {
    return switch (value) {
      case Byte _, Short _, Integer _ -> Long.valueOf(((Number) value).longValue());
      case Float number -> Double.valueOf(number.doubleValue());
      case Enum<?> constant -> constant.name();
      case OffsetDateTime time -> scalar(time.toInstant());
      case BigInteger number when number.bitLength() > 127 ->
          throw outOfRange(number, ScalarType.HUGEINT);
      case LocalDate date when date.toEpochDay() != (int) date.toEpochDay() ->
          throw outOfRange(date, ScalarType.DATE);
      case Instant _, LocalDateTime _ -> checkedTime(value);
      default -> value;
    };
  }

  private static Object checkedTime(Object time) {
    try {
      Values.toLong(ScalarType.TIMESTAMP, time);
      return time;
    } catch (ArithmeticException _) {
      throw outOfRange(time, ScalarType.TIMESTAMP);
    }
  }

  private static BigDecimal decimal(BigDecimal number, DecimalType type) {
    BigDecimal shortest = number.stripTrailingZeros();
    if (shortest.scale() > type.scale()
        || (shortest.signum() != 0
            && (long) shortest.precision() - shortest.scale() > type.precision() - type.scale())) {
      throw outOfRange(number, type);
    }
    return shortest.setScale(type.scale());
  }

  private static TarnException outOfRange(Object value, Type type) {
    return new TarnException(SqlState.NUMERIC_OUT_OF_RANGE, value + " does not fit " + type);
  }

  private static Function<Object, Object> entries(
      JavaTypes.Converter key, JavaTypes.Converter value) {
    return map -> {
      List<List<@Nullable Object>> entries = new ArrayList<>();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
        if (entry.getKey() == null) {
          throw new TarnException(SqlState.DATA_EXCEPTION, "A map's key cannot be NULL");
        }
        entries.add(
            Arrays.<@Nullable Object>asList(
                key.convert(entry.getKey()), value.convert(entry.getValue())));
      }
      return entries;
    };
  }

  private static Function<Object, Object> fields(Class<?> record, StructType struct) {
    List<Method> accessors = new ArrayList<>();
    List<JavaTypes.Converter> converters = new ArrayList<>();
    for (RecordComponent component : record.getRecordComponents()) {
      converters.add(
          converter(component.getGenericType(), struct.fields().get(accessors.size()).type()));
      accessors.add(JavaTypes.opened(component.getAccessor()));
    }
    return value -> {
      List<@Nullable Object> fields = new ArrayList<>(accessors.size());
      try {
        for (int i = 0; i < accessors.size(); i++) {
          fields.add(converters.get(i).convert(accessors.get(i).invoke(value)));
        }
      } catch (ReflectiveOperationException e) {
        throw JavaTypes.failed(record, e);
      }
      return fields;
    };
  }
}
