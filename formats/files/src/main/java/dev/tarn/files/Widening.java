package dev.tarn.files;

import static dev.tarn.api.type.ScalarType.BIGINT;
import static dev.tarn.api.type.ScalarType.BINARY;
import static dev.tarn.api.type.ScalarType.DATE;
import static dev.tarn.api.type.ScalarType.DOUBLE;
import static dev.tarn.api.type.ScalarType.HUGEINT;
import static dev.tarn.api.type.ScalarType.INTEGER;
import static dev.tarn.api.type.ScalarType.JSON;
import static dev.tarn.api.type.ScalarType.NULL;
import static dev.tarn.api.type.ScalarType.REAL;
import static dev.tarn.api.type.ScalarType.SMALLINT;
import static dev.tarn.api.type.ScalarType.TIME;
import static dev.tarn.api.type.ScalarType.TIMESTAMP;
import static dev.tarn.api.type.ScalarType.TIMESTAMPTZ;
import static dev.tarn.api.type.ScalarType.TIMESTAMPTZ_NS;
import static dev.tarn.api.type.ScalarType.TIMESTAMP_NS;
import static dev.tarn.api.type.ScalarType.TIME_NS;
import static dev.tarn.api.type.ScalarType.TINYINT;
import static dev.tarn.api.type.ScalarType.VARCHAR;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses the type of a column that has different scalar types in different files. */
public final class Widening {
  /** The first list that contains both types applies, and the type that comes later in it wins. */
  private static final List<List<Type>> CHAINS =
      List.of(
          List.of(TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT),
          List.of(TINYINT, SMALLINT, REAL, DOUBLE),
          List.of(JSON, VARCHAR, BINARY),
          List.of(TIME, TIME_NS),
          List.of(DATE, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ_NS),
          List.of(DATE, TIMESTAMP, TIMESTAMPTZ, TIMESTAMPTZ_NS));

  /**
   * The decimal digits of each integer type. In files, HUGEINT stands for an unsigned 64-bit
   * integer.
   */
  private static final Map<Type, Integer> DIGITS =
      Map.of(TINYINT, 3, SMALLINT, 5, INTEGER, 10, BIGINT, 19, HUGEINT, 20);

  private Widening() {}

  /**
   * The common type, or null if there is none. It may not hold every value exactly, as DOUBLE does
   * not hold every BIGINT, so a reader must check each value that it converts.
   */
  public static @Nullable Type commonType(Type left, Type right) {
    if (left.equals(right) || right == NULL) {
      return left;
    }
    if (left == NULL) {
      return right;
    }
    for (List<Type> chain : CHAINS) {
      if (chain.contains(left) && chain.contains(right)) {
        return chain.get(Math.max(chain.indexOf(left), chain.indexOf(right)));
      }
    }
    if (asDecimal(left) instanceof DecimalType one
        && asDecimal(right) instanceof DecimalType other) {
      int scale = Math.max(one.scale(), other.scale());
      int whole = Math.max(one.precision() - one.scale(), other.precision() - other.scale());
      return new DecimalType(Math.min(whole + scale, DecimalType.MAX_PRECISION), scale);
    }
    if (isNumber(left) && isNumber(right)) {
      return DOUBLE;
    }
    return (left == TIMESTAMP_NS && right == TIMESTAMPTZ)
            || (left == TIMESTAMPTZ && right == TIMESTAMP_NS)
        ? TIMESTAMPTZ_NS
        : null;
  }

  private static Type asDecimal(Type type) {
    Integer digits = DIGITS.get(type);
    return digits == null ? type : new DecimalType(digits, 0);
  }

  private static boolean isNumber(Type type) {
    return type.layout() == Layout.DOUBLE || asDecimal(type) instanceof DecimalType;
  }

  /** Whether values with no zone become instants, which then depend on the session's zone. */
  public static boolean addsZone(Type from, Type to) {
    return hasZone(to) && (from == DATE || from == TIMESTAMP || from == TIMESTAMP_NS);
  }

  private static boolean hasZone(Type type) {
    return type == TIMESTAMPTZ || type == TIMESTAMPTZ_NS;
  }

  /** Whether this is a timestamp type with nanoseconds. */
  public static boolean isInNanos(Type type) {
    return type == TIMESTAMP_NS || type == TIMESTAMPTZ_NS;
  }
}
