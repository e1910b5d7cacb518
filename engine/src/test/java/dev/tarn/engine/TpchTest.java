package dev.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.testkit.Answer;
import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import dev.tarn.tpch.TpchData;
import dev.tarn.tpch.TpchQueries;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TpchTest {
  private static final double SCALE = 0.01;

  @TempDir static Path folder;

  @BeforeAll
  static void generate() throws IOException {
    TpchData.generate(SCALE, folder);
  }

  static IntStream queries() {
    return IntStream.rangeClosed(1, TpchQueries.COUNT);
  }

  /** Without the optimizer these joins are cross products, which no scale makes small enough. */
  @ParameterizedTest(name = "q{0}")
  @MethodSource("queries")
  void givesDuckDbsAnswer(int number) throws SQLException {
    try (Connection duckDb = DuckDb.connect()) {
      register(duckDb);
      String query = Sql.breakTies(duckDb, TpchQueries.text(number, SCALE));
      Answer expected = Answer.of(duckDb, query);
      assertThat(expected.rows()).isNotEmpty();
      for (Mode mode : EnumSet.complementOf(EnumSet.of(Mode.UNOPTIMIZED, Mode.COLLIDING_HASHES))) {
        try (TestEngine tarn = mode.open()) {
          register(tarn.connection());
          assertThat(tarn.answer(query).differenceFrom(expected, true)).as(mode.name()).isEmpty();
        }
      }
    }
  }

  private static void register(Connection engine) throws SQLException {
    for (String table : TpchData.TABLES) {
      Sql.createView(engine, table, TpchData.file(folder, table));
    }
  }
}
