package dev.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Statements of the sizes that programs generate, and those past the limits. */
class LargeStatementTest {
  private final TestEngine engine = new TestEngine();

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void longInList() {
    String numbers = repeat(50_000, ", ", i -> String.valueOf(2 * i));
    assertThat(engine.rows("SELECT count(*) FROM range(1000) t(n) WHERE n IN (" + numbers + ")"))
        .containsExactly("500");
  }

  @Test
  void longInListOfRows() {
    String rows = repeat(5_000, ", ", i -> "(%d, '%d')".formatted(i, 2 * i));
    String query =
        "SELECT count(*) FROM range(1000) t(n) WHERE (n, (2 * n)::text) IN (" + rows + ")";
    assertThat(engine.rows(query)).containsExactly("1000");
  }

  @Test
  void manyUnionBranches() {
    String union = repeat(1000, " UNION ALL ", i -> "SELECT " + i + " AS n");
    assertThat(engine.rows("SELECT sum(n) FROM (" + union + ")")).containsExactly("499500");
  }

  @Test
  void manyColumns() {
    engine.rows("CREATE TABLE wide AS SELECT " + repeat(2000, ", ", i -> i + " AS c" + i));
    assertThat(engine.rows("SELECT " + repeat(2000, " + ", i -> "c" + i) + " FROM wide"))
        .containsExactly("1999000");
    String maxima = repeat(2000, ", ", i -> "max(c%d) AS m%d".formatted(i, i));
    assertThat(engine.rows("SELECT * FROM (SELECT " + maxima + " FROM wide)"))
        .containsExactly(repeat(2000, " | ", String::valueOf));
  }

  @Test
  void manyJoins() {
    engine.rows("CREATE TABLE t AS FROM range(10) r(n)");
    String joins = repeat(30, " ", i -> "JOIN t t%d ON t%d.n = t%d.n".formatted(i + 1, i + 1, i));
    assertThat(engine.rows("SELECT sum(t30.n) FROM t t0 " + joins)).containsExactly("45");
  }

  @Test
  void manyValuesAndConditions() {
    String rows = repeat(20_000, ", ", i -> "(" + i + ")");
    String condition = repeat(2_000, " OR ", i -> "n = " + 10 * i);
    assertThat(engine.rows("SELECT count(*) FROM (VALUES " + rows + ") t(n) WHERE " + condition))
        .containsExactly("2000");
  }

  @Test
  void refusesLongChains() {
    assertTooComplex("SELECT " + repeat(100_000, " + ", _ -> "1"), "chains more than 2500");
    assertTooComplex("FROM " + repeat(5000, ", ", _ -> "(SELECT 1)"), "chains more than 2500");
  }

  @Test
  void refusesWhatDoublesAtEachStep() {
    String aliases = repeat(60, ", ", i -> "a%d + a%d AS a%d".formatted(i, i, i + 1));
    assertTooComplex("SELECT 1 AS a0, " + aliases, "expands to more than");
  }

  @Test
  void refusesTypesThatDoubleOrNestWithEachQuery() {
    for (String wrapped :
        List.of("{'a': s, 'b': s}", "(s, s)", "[{'a': s, 'b': [s]}]", "list_zip([s], [s])")) {
      assertTooComplex(chainOfCtes(34, wrapped), "more than 100000 fields");
    }
    assertTooComplex(chainOfCtes(300, "[s]"), "250 levels");
    assertThat(engine.rows(chainOfCtes(8, "{'a': s, 'b': s}"))).containsExactly("1");
  }

  private static String chainOfCtes(int length, String value) {
    String steps =
        repeat(length, ", ", i -> "c%d AS (SELECT %s AS s FROM c%d)".formatted(i + 1, value, i));
    return "WITH c0 AS (SELECT 1 AS s), " + steps + " SELECT count(s) FROM c" + length;
  }

  @Test
  void parametersTakeTheTypeThatTheyMeet() {
    String query =
        "SELECT n + ?, DATE '2024-01-02' > ? FROM range(?) t(n) WHERE n IN (?, ?) LIMIT ?";
    assertThat(engine.rows(query, 10, "2024-01-01", 5, 3, 7, 1)).containsExactly("13 | true");
    assertThat(engine.rows("SELECT $2 || $1 || $2", "a", "b")).containsExactly("bab");
  }

  private void assertTooComplex(String sql, String words) {
    assertThatThrownBy(() -> engine.rows(sql))
        .isInstanceOfSatisfying(
            TarnException.class,
            failure -> assertThat(failure.state()).isEqualTo(SqlState.STATEMENT_TOO_COMPLEX))
        .hasMessageContaining(words);
    assertThat(engine.rows("SELECT 1")).containsExactly("1");
  }

  private static String repeat(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
  }
}
