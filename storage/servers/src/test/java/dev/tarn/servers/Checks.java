package dev.tarn.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.engine.TestEngine;
import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of stores share. */
final class Checks {
  private Checks() {}

  /** Checks that a statement fails so, and gives all that a log of the error would hold. */
  static String fails(TestEngine tarn, String sql, SqlState state, String words) {
    return fails(() -> tarn.rows(sql), state, words);
  }

  static String fails(ThrowingCallable work, SqlState state, String words) {
    TarnException failure = catchThrowableOfType(TarnException.class, work);
    assertThat(failure).hasMessageContaining(words);
    assertThat(failure.state()).as(failure.getMessage()).isEqualTo(state);
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }

  /** Has DuckDB write a query's rows to a file. */
  static Path parquet(Path file, String query, String options) throws Exception {
    Files.createDirectories(file.getParent());
    try (var duckDb = DuckDb.connect()) {
      Sql.execute(
          duckDb,
          "COPY (%s) TO %s (FORMAT parquet %s)".formatted(query, Sql.literal(file), options));
    }
    return file;
  }
}
