package dev.tarn.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.type.Field;
import dev.tarn.api.type.Interval;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rarer types, and the layouts of old writers. */
class LayoutsTest extends ScanTester {
  private String types() {
    return Field.types(open(file()).columns()).toString();
  }

  private static Binary hex(String digits) {
    return Binary.fromConstantByteArray(HexFormat.of().parseHex(digits));
  }

  @Test
  void int96ReachesTheYear9999() {
    List<LocalDate> days =
        List.of(LocalDate.of(2024, 5, 1), LocalDate.of(9999, 12, 31), LocalDate.of(1, 1, 1));
    Fixtures.write(
        file(),
        "optional int96 ts;",
        _ -> {},
        3,
        (group, row) ->
            group.add(0, new NanoTime((int) days.get(row).toEpochDay() + 2_440_588, row * 1000L)));
    assertThat(read(file()))
        .isEqualTo(
            "[[2024-05-01T00:00], [9999-12-31T00:00:00.000001], [0001-01-01T00:00:00.000002]]");
    assertThat(rows(open(file()), TestFilter.above(0, LocalDateTime.of(3000, 1, 1, 0, 0))))
        .hasSize(1);
  }

  @Test
  void rarerLogicalTypes() {
    Fixtures.write(
        file(),
        """
        required fixed_len_byte_array(2) half (FLOAT16); required fixed_len_byte_array(12) span (INTERVAL);
        required int32 clock (TIME(MILLIS,true)); required int64 nanos (TIMESTAMP(NANOS,false));
        required int32 small (INTEGER(8,false)); required binary kind (ENUM); required binary document (JSON);
        required binary huge (DECIMAL(50,2));
        """,
        row ->
            row.append("half", hex("00c1"))
                .append("span", hex("010000000200000003000000"))
                .append("clock", 1500)
                .append("nanos", -1L)
                .append("small", 255)
                .append("kind", "A")
                .append("document", "{}")
                .append("huge", hex("ff06")));
    assertThat(types())
        .isEqualTo("[REAL, INTERVAL, TIME, TIMESTAMP_NS, SMALLINT, VARCHAR, JSON, DECIMAL(38,2)]");
    assertThat(rows(open(file())).getFirst())
        .containsExactly(
            -2.5,
            new Interval(1, 2, 3000),
            LocalTime.parse("00:00:01.5"),
            LocalDateTime.parse("1969-12-31T23:59:59.999999999"),
            255L,
            "A",
            "{}",
            new BigDecimal("-2.50"));
  }

  private void writeLongDecimal(String number) {
    byte[] digits = new BigDecimal(number).setScale(38).unscaledValue().toByteArray();
    Fixtures.write(
        file(),
        "required binary n (DECIMAL(76,38));",
        row -> row.add(0, Binary.fromConstantByteArray(digits)));
  }

  @Test
  void aDecimalOfMoreThan38DigitsIsExactOrAnError() {
    writeLongDecimal("-12345678901234567890.123456789012345678");
    assertThat(types()).isEqualTo("[DECIMAL(38,18)]");
    assertThat(read(file())).isEqualTo("[[-12345678901234567890.123456789012345678]]");
    for (String number : List.of("1e20", "1e-19")) {
      writeLongDecimal(number);
      assertThatThrownBy(() -> read(file())).hasMessageContainingAll("\"n\"", "38 digits");
    }
  }

  @ParameterizedTest
  @CsvSource({"optional, true", "optional, false", "repeated, true", "repeated, false"})
  void textMustBeUtf8(String repetition, boolean dictionary) {
    Fixtures.write(
        file(),
        repetition + " binary s (STRING);",
        writer -> writer.withDictionaryEncoding(dictionary),
        100,
        (group, row) -> group.add(0, hex(row == 99 ? "636166e9" : "636166")));
    assertThatThrownBy(() -> read(file())).hasMessageContainingAll("\"s\"", "not valid UTF-8");
    assertThat(text(rows(open(file(), Map.of("string_as_binary", true))))).contains("636166e9");
  }

  @Test
  void bytesThatAreReadAsTextMustBeUtf8() {
    Fixtures.write(file(), "required binary b;", row -> row.add(0, hex("ff")));
    assertThat(read(file())).isEqualTo("[[ff]]");
    assertThatThrownBy(() -> rows(open(file(), Map.of("binary_as_string", true))))
        .hasMessageContaining("not valid UTF-8");
    Fixtures.write(
        file(),
        "required group v (VARIANT(1)) { required binary metadata; required binary value; }",
        row -> row.addGroup(0).append("metadata", hex("010000")).append("value", hex("05ff")));
    assertThatThrownBy(() -> read(file())).hasMessageContaining("not valid UTF-8");
  }

  @Test
  void shreddedKeysMayDifferOnlyInCase() {
    Fixtures.write(
        file(),
        """
        required group v (VARIANT(1)) { required binary metadata;
          optional group typed_value {
            required group id { optional int32 typed_value; }
            required group ID { optional group typed_value (LIST) { repeated group list {
              required group element { optional group typed_value {
                required group a { optional int32 typed_value; }
                required group A { optional int32 typed_value; } } } } } }
            required group id_1 { optional int32 typed_value; } } }
        """,
        row -> {
          Group fields = row.addGroup(0).append("metadata", hex("010000")).addGroup("typed_value");
          fields.addGroup("id").add(0, 1);
          Group inner = fields.addGroup("ID").addGroup(0).addGroup(0).addGroup(0).addGroup(0);
          inner.addGroup("a").add(0, 2);
          inner.addGroup("A").add(0, 3);
          fields.addGroup("id_1").add(0, 4);
        });
    assertThat(read(file())).isEqualTo("[[{\"ID\":[{\"A\":3,\"a\":2}],\"id\":1,\"id_1\":4}]]");
  }

  @Test
  void aBareRepeatedFieldIsAList() {
    Fixtures.write(
        file(),
        "repeated int32 n;",
        row -> row.append("n", 5).append("n", 6),
        _ -> {},
        row -> row.add(0, 9));
    assertThat(read(file())).isEqualTo("[[[5, 6]], [[]], [[9]]]");
  }

  @Test
  void aTwoLevelListOfListsKeepsBothLevels() {
    Fixtures.write(
        file(),
        "optional group a (LIST) { repeated group array (LIST) { repeated int32 array; } }",
        row -> {
          Group outer = row.addGroup(0);
          outer.addGroup(0).add(0, 1);
          outer.addGroup(0).append("array", 2).append("array", 3);
        },
        _ -> {});
    assertThat(types()).isEqualTo("[INTEGER[][]]");
    assertThat(read(file())).isEqualTo("[[[[1], [2, 3]]], [null]]");
  }

  @Test
  void theNamesOfOldListsSayWhetherTheElementIsAStruct() {
    Fixtures.write(
        file(),
        """
        optional group a (LIST) { repeated group array { required int32 x; } }
        optional group b (LIST) { repeated group b_tuple { required int32 x; } }
        optional group c (LIST) { repeated group bag { optional int32 x; } }
        optional group d (LIST) { repeated group item { required int32 x; required int32 y; } }
        optional group e (MAP_KEY_VALUE) { repeated group map { required binary k (UTF8); optional int32 v; } }
        optional group f (MAP) { repeated group key_value { required int32 key; } }
        """,
        row -> row.addGroup("e").addGroup(0).append("k", "one").append("v", 1));
    assertThat(types())
        .isEqualTo(
            "[STRUCT(x INTEGER)[], STRUCT(x INTEGER)[], INTEGER[], STRUCT(x INTEGER, y INTEGER)[], MAP(VARCHAR, INTEGER), INTEGER[]]");
    assertThat(read(file())).isEqualTo("[[null, null, null, null, [[one, 1]], null]]");
  }

  @Test
  void aVersionTwoPageOfNullsHasNoValues() {
    Fixtures.write(
        file(),
        "optional double x;",
        writer ->
            writer
                .withWriterVersion(WriterVersion.PARQUET_2_0)
                .withCompressionCodec(CompressionCodecName.SNAPPY),
        3,
        (_, _) -> {});
    assertThat(read(file())).isEqualTo("[[null], [null], [null]]");
  }

  @Test
  void namesThatDifferOnlyInCaseStayApart() {
    Fixtures.write(
        file(), "required int32 a; required int32 A;", row -> row.append("a", 1).append("A", 2));
    assertThat(open(file()).columns()).extracting(Field::name).containsExactly("a", "A_1");
    assertThat(read(file())).isEqualTo("[[1, 2]]");
  }

  @Test
  void aVariantIsReadAsJson() {
    // The names are "a" and "b", and the value is {"a": [1, "x\"", null], "b": -1.5}.
    Fixtures.write(
        file(),
        "optional group v (VARIANT(1)) { required binary metadata; required binary value; }",
        row ->
            row.addGroup(0)
                .append("metadata", hex("01020001026162"))
                .append(
                    "value", hex("02020001000c12" + "0303000205060c0109782200" + "2001f1ffffff")),
        _ -> {});
    assertThat(types()).isEqualTo("[JSON]");
    assertThat(read(file())).isEqualTo("[[{\"a\":[1,\"x\\\"\",null],\"b\":-1.5}], [null]]");
  }

  @Test
  void shreddedFieldsReturnToTheirObject() {
    Fixtures.write(
        file(),
        """
        required group v (VARIANT(1)) { required binary metadata; optional binary value;
          optional group typed_value {
            required group day { optional binary value; optional int32 typed_value (DATE); }
            required group absent { optional binary value; optional int32 typed_value; } } }
        """,
        row -> {
          Group fields =
              row.addGroup(0)
                  .append("metadata", hex("0101000161"))
                  .append("value", hex("020100000104"))
                  .addGroup("typed_value");
          fields.addGroup("day").add("typed_value", 1);
          fields.addGroup("absent");
        },
        row -> row.addGroup(0).append("metadata", hex("010000")).append("value", hex("0c07")));
    assertThat(read(file())).isEqualTo("[[{\"a\":true,\"day\":\"1970-01-02\"}], [7]]");
  }
}
