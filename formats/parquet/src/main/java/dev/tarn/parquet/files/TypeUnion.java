package dev.tarn.parquet.files;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the type that holds every value of two others exactly. */
final class TypeUnion {
  /** Each type holds all values of those before it in its list. */
  private static final List<List<Type>> LADDERS =
      List.of(
          List.of(
              ScalarType.TINYINT,
              ScalarType.SMALLINT,
              ScalarType.INTEGER,
              ScalarType.BIGINT,
              ScalarType.HUGEINT),
          List.of(ScalarType.TINYINT, ScalarType.SMALLINT, ScalarType.REAL, ScalarType.DOUBLE),
          List.of(ScalarType.INTEGER, ScalarType.DOUBLE),
          List.of(ScalarType.JSON, ScalarType.VARCHAR, ScalarType.BINARY),
          List.of(ScalarType.TIME, ScalarType.TIME_NS),
          List.of(ScalarType.DATE, ScalarType.TIMESTAMP, ScalarType.TIMESTAMP_NS),
          // Spark's INT96 timestamps are instants, though their files do not say so.
          List.of(ScalarType.TIMESTAMP, ScalarType.TIMESTAMPTZ, ScalarType.TIMESTAMPTZ_NS));

  /** The only HUGEINT in a file is an unsigned 64-bit integer. */
  private static final Map<Type, Integer> DIGITS =
      Map.of(
          ScalarType.TINYINT,
          3,
          ScalarType.SMALLINT,
          5,
          ScalarType.INTEGER,
          10,
          ScalarType.BIGINT,
          19,
          ScalarType.HUGEINT,
          20);

  private TypeUnion() {}

  /** That type, or null if there is none. */
  static @Nullable Type of(Type left, Type right) {
    if (left.equals(right) || right == ScalarType.NULL) {
      return left;
    }
    if (left == ScalarType.NULL) {
      return right;
    }
    return switch (left) {
      case ListType one when right instanceof ListType other -> {
        Type element = of(one.element(), other.element());
        yield element == null ? null : new ListType(element);
      }
      case MapType one when right instanceof MapType other -> {
        Type key = of(one.key(), other.key());
        Type value = of(one.value(), other.value());
        yield key == null || value == null ? null : new MapType(key, value);
      }
      case StructType one when right instanceof StructType other -> ofStructs(one, other);
      default ->
          left instanceof DecimalType || right instanceof DecimalType
              ? ofDecimals(left, right)
              : ofScalars(left, right);
    };
  }

  private static @Nullable Type ofStructs(StructType left, StructType right) {
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Field field : Stream.concat(left.fields().stream(), right.fields().stream()).toList()) {
      if (!add(fields, field)) {
        return null;
      }
    }
    return new StructType(List.copyOf(fields.values()));
  }

  /**
   * Adds a field to others, by their names in lower case, and says whether its type could be
   * joined.
   */
  static boolean add(Map<String, Field> fields, Field field) {
    String key = field.name().toLowerCase(Locale.ROOT);
    Field known = fields.getOrDefault(key, field);
    Type union = of(known.type(), field.type());
    if (union != null) {
      fields.put(key, new Field(known.name(), union));
    }
    return union != null;
  }

  private static @Nullable Type ofDecimals(Type left, Type right) {
    if (!(asDecimal(left) instanceof DecimalType one
        && asDecimal(right) instanceof DecimalType other)) {
      return null;
    }
    int scale = Math.max(one.scale(), other.scale());
    int precision =
        scale + Math.max(one.precision() - one.scale(), other.precision() - other.scale());
    return precision > DecimalType.MAX_PRECISION ? null : new DecimalType(precision, scale);
  }

  private static Type asDecimal(Type type) {
    Integer digits = DIGITS.get(type);
    return digits == null ? type : new DecimalType(digits, 0);
  }

  private static @Nullable Type ofScalars(Type left, Type right) {
    for (List<Type> ladder : LADDERS) {
      if (ladder.contains(left) && ladder.contains(right)) {
        return ladder.get(Math.max(ladder.indexOf(left), ladder.indexOf(right)));
      }
    }
    return Set.of(left, right).equals(Set.of(ScalarType.INTEGER, ScalarType.REAL))
        ? ScalarType.DOUBLE
        : null;
  }
}
