package dev.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each mistake gets its SQLSTATE and a useful message, leaks nothing, and harms no later query. */
class BadInputTest {
  @AutoClose private final TestEngine tarn = new TestEngine();
  @TempDir Path folder;

  private void assertRefused(String sql, SqlState state, String... words) {
    TarnException error = catchThrowableOfType(TarnException.class, () -> tarn.rows(sql));
    assertThat(error).hasMessageContainingAll(words);
    assertThat(error.state()).as(error.getMessage()).isEqualTo(state);
    assertThat(tarn.memoryInUse()).isZero();
    assertThat(tarn.rows("SELECT 1")).containsExactly("1");
  }

  private void assertUnreadable(Path file, SqlState state, String cause) {
    assertRefused(
        "SELECT * FROM read_parquet(" + Sql.literal(file) + ")", state, file.toString(), cause);
  }

  @Test
  void aSyntaxErrorGivesItsPlaceAndASuggestion() {
    assertRefused("SELECT 1;\n  SELEC 2", SqlState.SYNTAX_ERROR, "line 2, column 3", "SELECT");
  }

  @Test
  void anUnknownNameGivesItsPlaceAndASuggestion() {
    tarn.rows("CREATE VIEW orders AS SELECT 1 AS price");
    assertRefused(
        "SELECT\n prize FROM orders", SqlState.UNDEFINED_COLUMN, "line 2, column 2", "price");
    assertRefused("SELECT 1 FROM ordrs", SqlState.UNDEFINED_TABLE, "line 1, column 15", "orders");
    assertRefused("SELECT uper('a')", SqlState.UNDEFINED_FUNCTION, "line 1, column 8", "upper");
  }

  @Test
  void aBadFileGivesItsPathAndTheCause() throws Exception {
    Path file = folder.resolve("it's.parquet");
    assertUnreadable(file, SqlState.FILE_NOT_FOUND, "does not exist");
    try (Connection duckDb = DuckDb.connect()) {
      Sql.execute(duckDb, "COPY (FROM range(1000)) TO " + Sql.literal(file));
    }
    byte[] whole = Files.readAllBytes(file);
    assertUnreadable(
        Files.write(file, Arrays.copyOf(whole, whole.length / 2)),
        SqlState.DATA_CORRUPTED,
        "truncated");
    assertUnreadable(
        Files.writeString(file, "id,name\n1,one\n2,two\n"),
        SqlState.DATA_CORRUPTED,
        "not a Parquet file");
    assertUnreadable(Files.writeString(file, ""), SqlState.DATA_CORRUPTED, "empty");
  }

  @Test
  void anErrorLateInAQueryFreesAllThatCameBefore() {
    assertRefused(
        "SELECT x, 1 / (x - 90000) FROM range(100000) t(x) ORDER BY 2",
        SqlState.DIVISION_BY_ZERO,
        "zero");
  }

  @Test
  void aMissingFormatNamesItsArtifact() {
    assertRefused(
        "SELECT * FROM paimon_scan('t')", SqlState.UNDEFINED_FUNCTION, "dev.tarn:tarn-paimon");
  }

  @ParameterizedTest
  @CsvSource({
    "'SELECT ', '(', 1, ')'",
    "'SELECT ', 'abs(', 1, ')'",
    "'SELECT ', 'NOT ', true, ''",
    "'SELECT ', '[', 1, ']'",
    "'SELECT ', '', 1, ' + 1'",
    "'SELECT ', 'CASE WHEN true THEN ', 1, ' END'",
    "'', 'SELECT * FROM (', SELECT 1, ') t'",
    "'', '', SELECT 1, ' EXCEPT SELECT 2'"
  })
  void deepSqlIsAnsweredOrRefusedWhateverTheCallersStack(
      String start, String open, String core, String close) throws Exception {
    var attempts =
        new FutureTask<Void>(
            () -> {
              assertThat(tarn.rows(start + open.repeat(40) + core + close.repeat(40))).hasSize(1);
              String deep = start + open.repeat(50_000) + core + close.repeat(50_000);
              assertThat(
                      catchThrowableOfType(TarnException.class, () -> tarn.rows(deep))
                          .state()
                          .code())
                  .startsWith("54");
              return null;
            });
    Thread.ofPlatform().stackSize(256 << 10).start(attempts);
    attempts.get();
  }
}
