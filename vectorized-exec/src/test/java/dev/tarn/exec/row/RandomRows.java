package dev.tarn.exec.row;

import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Seeded rows that are full of NULLs, duplicates and extreme values. */
public final class RandomRows {
  public static final Type WIDE_DECIMAL = new DecimalType(38, 2);

  public static final List<Type> TYPES =
      List.of(
          ScalarType.BOOLEAN,
          ScalarType.INTEGER,
          ScalarType.BIGINT,
          ScalarType.HUGEINT,
          WIDE_DECIMAL,
          ScalarType.DOUBLE,
          ScalarType.VARCHAR,
          ScalarType.UUID,
          ScalarType.INTERVAL,
          new ListType(ScalarType.VARCHAR),
          new StructType(
              List.of(
                  new Field("a", ScalarType.DOUBLE),
                  new Field("b", new ListType(ScalarType.INTERVAL)),
                  new Field("c", ScalarType.HUGEINT))));

  private static final List<Long> EXTREMES = List.of(Long.MIN_VALUE, Long.MAX_VALUE, -1L, 0L);
  private static final List<Double> DOUBLES =
      List.of(
          0.0,
          -0.0,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY,
          Double.MIN_VALUE);
  private static final List<String> PIECES =
      List.of("", "\0", "\1", "a", "é", "\uD83D\uDE00", "1234567", "https://example.com/");

  private RandomRows() {}

  /** Rows of the given types, with the row's number as one more column. */
  public static List<List<@Nullable Object>> numbered(List<Type> types, int count, Random random) {
    List<Supplier<@Nullable Object>> columns =
        types.stream().map(type -> column(type, random)).toList();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (long number = 0; number < count; number++) {
      List<@Nullable Object> row = new ArrayList<>();
      columns.forEach(column -> row.add(column.get()));
      row.add(number);
      rows.add(row);
    }
    return rows;
  }

  public static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Supplier<@Nullable Object> column(Type type, Random random) {
    double nulls = pick(List.of(0.0, 0.0, 0.1, 0.7), random);
    double extremes = pick(List.of(0.0, 0.001, 0.3), random);
    int spread = pick(List.of(1, 3, 100, 1_000_000), random);
    List<Supplier<@Nullable Object>> children =
        type.children().stream().map(child -> column(child, random)).toList();
    return () -> {
      if (random.nextDouble() < nulls) {
        return null;
      }
      return switch (type) {
        case ListType _ -> Stream.generate(children.getFirst()).limit(random.nextInt(3)).toList();
        case StructType _ -> children.stream().map(Supplier::get).toList();
        default -> scalar(type, random.nextDouble() < extremes, spread, random);
      };
    };
  }

  private static Object scalar(Type type, boolean extreme, int spread, Random random) {
    long small = random.nextInt(spread) - (spread / 2L);
    long number = extreme ? pick(EXTREMES, random) : small;
    BigInteger wide =
        BigInteger.valueOf(number).shiftLeft(extreme ? 40 : 0).add(BigInteger.valueOf(small));
    if (type instanceof DecimalType decimal) {
      return new BigDecimal(wide, decimal.scale());
    }
    return switch ((ScalarType) type) {
      case BOOLEAN -> small > 0;
      case INTEGER -> small;
      case HUGEINT -> wide;
      case DOUBLE -> extreme ? pick(DOUBLES, random) : small / 4.0;
      case VARCHAR -> pick(PIECES, random) + pick(PIECES, random) + (extreme ? "" : small);
      case UUID -> new UUID(number, -small);
      case INTERVAL ->
          new Interval(
              random.nextInt(2), 30 * random.nextInt(2), small * Interval.MICROS_PER_DAY / 1000);
      default -> number;
    };
  }
}
