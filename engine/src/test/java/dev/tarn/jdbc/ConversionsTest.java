package dev.tarn.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tarn.engine.TestEngine;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The conversions of {@code setObject} and {@code getObject}. */
class ConversionsTest {
  private static final TestEngine TARN = new TestEngine(Map.of("timezone", "Europe/Oslo"));

  @AfterAll
  static void close() {
    TARN.close();
  }

  static Stream<Arguments> typedValues() {
    return Stream.of(
        arguments(7, JDBCType.DOUBLE, "? / 2", "3.5"),
        arguments(7.9, JDBCType.INTEGER, "? / 2", "3"),
        arguments("7", JDBCType.BIGINT, "typeof(?)", "BIGINT"),
        arguments(0.1, JDBCType.DECIMAL, "? + 0.2", "0.3"),
        arguments(10, JDBCType.VARCHAR, "? < '9'", "true"),
        arguments(new BigDecimal("1E+3"), JDBCType.VARCHAR, "?", "1000"),
        arguments(LocalDateTime.of(2024, 1, 2, 3, 4), JDBCType.VARCHAR, "?", "2024-01-02 03:04:00"),
        arguments(1, JDBCType.BOOLEAN, "?", "true"),
        arguments("no", JDBCType.BOOLEAN, "?", "false"),
        arguments("2024-02-28", JDBCType.DATE, "? + 1", "2024-02-29"),
        arguments(Timestamp.valueOf("2024-02-28 10:30:00"), JDBCType.DATE, "?", "2024-02-28"),
        arguments(Timestamp.valueOf("2024-02-28 10:30:00"), JDBCType.TIME, "?", "10:30:00"),
        arguments(LocalDate.of(2024, 2, 28), JDBCType.TIMESTAMP, "?", "2024-02-28 00:00:00"),
        arguments(
            OffsetDateTime.parse("2024-02-28T10:00+05:00"),
            JDBCType.TIMESTAMP,
            "? = TIMESTAMPTZ '2024-02-28 05:00Z'",
            "true"),
        arguments(
            LocalDateTime.of(2024, 10, 27, 2, 30),
            JDBCType.TIMESTAMP_WITH_TIMEZONE,
            "? = TIMESTAMP '2024-10-27 02:30'::TIMESTAMPTZ",
            "true"),
        arguments("2024-07-01", JDBCType.TIMESTAMP_WITH_TIMEZONE, "?", "2024-07-01 00:00:00+02"),
        arguments(7, JDBCType.OTHER, "? / 2", "3"),
        arguments(null, JDBCType.DOUBLE, "coalesce(?, 7) / 2", "3.5"),
        arguments(null, JDBCType.DECIMAL, "coalesce(?, 7) / 2 = 3.5", "true"),
        arguments(null, JDBCType.VARCHAR, "coalesce(?, 7) / 2", "3"));
  }

  @ParameterizedTest
  @MethodSource("typedValues")
  void aValueTakesTheGivenType(Object value, JDBCType type, String expression, String expected)
      throws SQLException {
    try (PreparedStatement query = TARN.connection().prepareStatement("SELECT " + expression)) {
      query.setObject(1, value, type);
      assertThat(firstRow(query).getString(1)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"2.675, 2, 2.68", "7, 3, 7.000", "0.005, 2, 0.01", "1E-999999999, 2, 0.00"})
  void aDecimalIsRoundedToTheGivenScale(String value, int scale, String expected)
      throws SQLException {
    try (PreparedStatement query = TARN.connection().prepareStatement("SELECT ?")) {
      query.setObject(1, value, Types.NUMERIC, scale);
      assertThat(firstRow(query).getString(1)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"300, TINYINT", "x, DOUBLE", "1E+999999999, DECIMAL", "soon, DATE", "1e300, REAL"})
  void aValueThatTheTypeCannotHoldIsRefused(String value, JDBCType type) throws SQLException {
    try (PreparedStatement query = TARN.connection().prepareStatement("SELECT ?")) {
      assertThatThrownBy(() -> query.setObject(1, value, type, 2))
          .isInstanceOf(SQLDataException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "DATE, 2024-02-29, java.sql.Date",
    "DATE, 1582-10-10, java.sql.Date",
    "TIME, 10:30:00, java.sql.Time",
    "TIME, 10:30:00.123456, java.sql.Time",
    "TIMESTAMP, 2024-06-30 02:30:00.123456, java.sql.Timestamp",
    "TIMESTAMP, 2024-03-31 02:30:00, java.sql.Timestamp"
  })
  void getObjectGivesTheClassesOfJdbcWithoutChangingAValue(
      String type, String text, Class<?> jdbcClass) throws SQLException {
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Oslo"));
    String literal = "%s '%s'".formatted(type, text);
    try (PreparedStatement query = TARN.connection().prepareStatement("SELECT " + literal);
        PreparedStatement same = TARN.connection().prepareStatement("SELECT ? = " + literal)) {
      Object value = firstRow(query).getObject(1);
      assertThat(value).isInstanceOf(jdbcClass).hasToString(text);
      assertThat(query.getMetaData().getColumnClassName(1)).isEqualTo(jdbcClass.getName());
      same.setObject(1, value);
      assertThat(firstRow(same).getBoolean(1)).isTrue();
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void aCachedRowSetTakesDatesAndNestedValues() throws SQLException {
    String sql = "SELECT DATE '2024-02-29', {'a': {'b': 1}, 'c': 2}, [{'d': 3}], [[4]], MAP {5: 6}";
    try (PreparedStatement query = TARN.connection().prepareStatement(sql);
        CachedRowSet rows = RowSetProvider.newFactory().createCachedRowSet()) {
      rows.populate(query.executeQuery());
      assertThat(rows.next()).isTrue();
      assertThat(rows.getDate(1)).hasToString("2024-02-29");
      assertThat((Object[]) rows.getArray(4).getArray()).hasSize(1);
    }
  }

  @Test
  void aDoubleThatNoFloatCanHoldIsNotReadAsInfinity() throws SQLException {
    try (PreparedStatement query = TARN.connection().prepareStatement("SELECT 1e300")) {
      ResultSet row = firstRow(query);
      assertThatThrownBy(() -> row.getFloat(1)).hasMessageContaining("out of range");
    }
  }

  private static ResultSet firstRow(PreparedStatement query) throws SQLException {
    ResultSet rows = query.executeQuery();
    assertThat(rows.next()).isTrue();
    return rows;
  }
}
