package dev.tarn.remote.jdbc.standard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.type.Interval;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** MonetDB's types as its manual describes them, and under the names that its driver reports. */
class MonetDbTypesTest {
  /** H2 stands in for a driver that sends the number as text. */
  private static Object read(int code, String name, String number, Type expected)
      throws SQLException {
    assertThat(StandardTypes.strict().type(code, name, 19, 3)).isEqualTo(expected);
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:");
        ResultSet row = h2.createStatement().executeQuery("SELECT '" + number + "'")) {
      row.next();
      return ValueReaders.of(expected, code, name).read(row, 1);
    }
  }

  @Test
  void hugeintKeepsAllOfItsBits() throws SQLException {
    BigInteger largest = BigInteger.TWO.pow(127).subtract(BigInteger.ONE);
    assertThat(read(Types.NUMERIC, "hugeint", largest.toString(), ScalarType.HUGEINT))
        .isEqualTo(largest);
  }

  @ParameterizedTest
  @CsvSource({
    "month_interval, -14, -14, 0, 0",
    "interval month, 3, 3, 0, 0",
    "day_interval, -172800.000, 0, -2, 0",
    "interval day, 86400.000, 0, 1, 0",
    "sec_interval, 90000.125, 0, 0, 90000125000",
    "interval second, -0.001, 0, 0, -1000"
  })
  void intervalsCountMonthsOrSeconds(String name, String number, int months, int days, long micros)
      throws SQLException {
    assertThat(read(months == 0 ? Types.DECIMAL : Types.INTEGER, name, number, ScalarType.INTERVAL))
        .isEqualTo(new Interval(months, days, micros));
  }
}
