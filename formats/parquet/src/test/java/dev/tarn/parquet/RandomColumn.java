package dev.tarn.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;

/**
 * A kind of column for generated files.
 *
 * @param declaration its line in a schema, with places for the repetition and the name
 * @param value makes a value from a number, mostly keeping the order
 */
record RandomColumn(String declaration, LongFunction<Object> value, Writer writer) {
  interface Writer {
    void write(Group group, int field, Object value);
  }

  static final RandomColumn INTEGER =
      new RandomColumn(
          "%s int32 %s;", n -> n * 40_001, (g, f, v) -> g.add(f, ((Long) v).intValue()));
  static final RandomColumn TEXT =
      new RandomColumn(
          "%s binary %s (STRING);",
          n -> n == 0 ? "" : n + "é-".repeat(Math.floorMod(n, 7)),
          (g, f, v) -> g.add(f, (String) v));
  static final RandomColumn BIGINT =
      new RandomColumn(
          "%s int64 %s;",
          n -> n % 11 == 0 ? n * 0x9E3779B97F4A7C15L : n, (g, f, v) -> g.add(f, (Long) v));

  static final List<RandomColumn> ALL =
      List.of(
          INTEGER,
          BIGINT,
          TEXT,
          new RandomColumn("%s boolean %s;", n -> n > 0, (g, f, v) -> g.add(f, (Boolean) v)),
          new RandomColumn(
              "%s double %s;",
              n -> n == 3 ? Double.NaN : n == 1 ? -0.0 : n / 4.0,
              (g, f, v) -> g.add(f, (Double) v)),
          new RandomColumn(
              "%s float %s;",
              n -> n == 2 ? Double.NaN : n / 8.0, (g, f, v) -> g.add(f, ((Double) v).floatValue())),
          new RandomColumn(
              "%s int32 %s (INTEGER(32,false));",
              n -> n & 0xFFFF_FFFFL, (g, f, v) -> g.add(f, ((Long) v).intValue())),
          new RandomColumn(
              "%s int64 %s (INTEGER(64,false));",
              n -> new BigInteger(Long.toUnsignedString(n)),
              (g, f, v) -> g.add(f, ((BigInteger) v).longValue())),
          new RandomColumn(
              "%s int32 %s (DATE);",
              LocalDate::ofEpochDay, (g, f, v) -> g.add(f, (int) ((LocalDate) v).toEpochDay())),
          new RandomColumn(
              "%s int64 %s (TIMESTAMP(MILLIS,true));",
              n -> Instant.ofEpochMilli(n * 777),
              (g, f, v) -> g.add(f, ((Instant) v).toEpochMilli())),
          new RandomColumn(
              "%s int64 %s (DECIMAL(15,2));",
              n -> BigDecimal.valueOf(n, 2),
              (g, f, v) -> g.add(f, ((BigDecimal) v).unscaledValue().longValue())),
          new RandomColumn(
              "%s fixed_len_byte_array(5) %s (DECIMAL(11,2));",
              n -> BigDecimal.valueOf(n * 999, 2),
              (g, f, v) -> g.add(f, decimal((BigDecimal) v, 5))),
          new RandomColumn(
              "%s fixed_len_byte_array(13) %s (DECIMAL(30,1));",
              n -> BigDecimal.valueOf(n).pow(n > 20 ? 5 : 1).movePointRight(9).setScale(1),
              (g, f, v) -> g.add(f, decimal((BigDecimal) v, 13))),
          new RandomColumn(
              "%s binary %s (DECIMAL(25,0));",
              n -> BigDecimal.valueOf(n).pow(5),
              (g, f, v) ->
                  g.add(
                      f,
                      Binary.fromConstantByteArray(
                          ((BigDecimal) v).unscaledValue().toByteArray()))),
          new RandomColumn(
              "%s fixed_len_byte_array(16) %s (UUID);",
              n -> new UUID(n, ~n),
              (g, f, v) ->
                  g.add(
                      f, Binary.fromConstantByteArray(pair(((UUID) v).getMostSignificantBits())))),
          new RandomColumn(
              "%s fixed_len_byte_array(16) %s;",
              RandomColumn::pair, (g, f, v) -> g.add(f, Binary.fromConstantByteArray((byte[]) v))),
          list(TEXT),
          list(list(BIGINT)),
          struct(INTEGER, TEXT),
          list(struct(list(INTEGER), struct(TEXT, BIGINT))));

  String declare(boolean optional, String name) {
    return declaration.formatted(optional ? "optional" : "required", name);
  }

  void write(Group group, int field, Object written) {
    if (written != null) {
      writer.write(group, field, written);
    }
  }

  private Object valueOrNull(long number) {
    return number % 5 == 0 ? null : value.apply(number);
  }

  private static RandomColumn list(RandomColumn element) {
    return new RandomColumn(
        "%s group %s (LIST) { repeated group list { " + element.declare(true, "element") + " } }",
        n ->
            LongStream.range(0, Math.floorMod(n, 4))
                .mapToObj(i -> element.valueOrNull(n / 3 + i))
                .toList(),
        (group, field, value) -> {
          Group list = group.addGroup(field);
          ((List<?>) value).forEach(item -> element.write(list.addGroup(0), 0, item));
        });
  }

  private static RandomColumn struct(RandomColumn first, RandomColumn second) {
    return new RandomColumn(
        "%s group %s { " + first.declare(true, "a") + " " + second.declare(true, "b") + " }",
        n -> Arrays.asList(first.valueOrNull(n / 2), second.valueOrNull(n + 1)),
        (group, field, value) -> {
          Group struct = group.addGroup(field);
          first.write(struct, 0, ((List<?>) value).get(0));
          second.write(struct, 1, ((List<?>) value).get(1));
        });
  }

  private static byte[] pair(long number) {
    return ByteBuffer.allocate(16).putLong(number).putLong(~number).array();
  }

  static Binary decimal(BigDecimal number, int width) {
    byte[] bytes = new byte[width];
    Arrays.fill(bytes, (byte) (number.signum() >> 1));
    byte[] digits = number.unscaledValue().toByteArray();
    System.arraycopy(digits, 0, bytes, width - digits.length, digits.length);
    return Binary.fromConstantByteArray(bytes);
  }
}
