package dev.tarn.remote.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.SqlState;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL computes decimals to the same last digit as Tarn. */
class DecimalPushdownTest extends PostgresFixture {
  @BeforeAll
  static void createTable() {
    inPostgres(
        """
        SELECT setseed(0.14);
        CREATE TABLE t AS
        SELECT id, (random() * 2000 - 1000)::numeric(10,2) AS price,
          (random() * 900 + 0.001)::numeric(38,18) AS rate, (random() / 7)::numeric(38,30) AS fine,
          (random() * 1e30)::numeric(38,0) AS huge
        FROM generate_series(1, 300) id""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT price / id, price / 8, id / 3.0, price / rate, fine / rate FROM pg.t ORDER BY id",
        "SELECT rate / 2, (price / id) * (price / id), price / rate * 100 FROM pg.t ORDER BY id",
        "SELECT rate * rate, fine * fine, fine + id, price / id * rate FROM pg.t ORDER BY id",
        "SELECT avg(price), avg(DISTINCT rate), avg(fine), sum(price) / sum(rate) FROM pg.t GROUP BY id % 7 ORDER BY id % 7",
        "SELECT avg(price) OVER (ORDER BY id ROWS 2 PRECEDING) FROM pg.t ORDER BY id",
        "SELECT avg(price) FROM pg.t WHERE id < 0",
        "SELECT count(*) FROM pg.t WHERE huge > fine AND price > (SELECT avg(price) FROM pg.t)"
      })
  void isSentWhole(String query) {
    assertThat(bothWays(query)).isNotEmpty();
    assertSentWhole(query);
  }

  @Test
  void failsAsTarnDoes() {
    assertFails("SELECT price / (id - 1) FROM pg.t", SqlState.DIVISION_BY_ZERO, "zero");
  }

  @Test
  void roundsIntoANumericColumnAsTarnDoes() {
    tarn.rows("CREATE TABLE copied (x numeric)");
    tarn.rows("INSERT INTO copied SELECT fine / 7 FROM pg.t");
    assertThat(tarn.rows("SELECT x FROM copied ORDER BY x"))
        .isEqualTo(bothWays("SELECT (fine / 7)::decimal(38,20) AS x FROM pg.t ORDER BY x"));
  }
}
