package dev.tarn.engine.sqllogictest;

import dev.tarn.engine.TestEngine;
import dev.tarn.testkit.Answer;
import dev.tarn.testkit.DuckDb;
import dev.tarn.testkit.Sql;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Judges Tarn on one file. Where it does not give SQLite's answer, DuckDB's decides. */
final class LogicFile implements AutoCloseable {
  enum Verdict {
    SAME_AS_SQLITE,
    SAME_AS_DUCKDB,
    REFUSED_BY_DUCKDB_TOO,
    /** Not SQLite's answer, and DuckDB gives none. */
    UNDECIDED,
    REFUSED,
    WRONG,
    STATEMENT_REFUSED
  }

  /** What became of a record. */
  record Finding(Verdict verdict, String detail, String sql) {}

  private final TestEngine tarn = new TestEngine();
  private final Deque<String> notYetOnDuckDb = new ArrayDeque<>();
  private final List<Finding> findings = new ArrayList<>();
  private Connection duckDb;

  /** Runs all statements, and at most {@code limit} queries, evenly spread. */
  List<Finding> run(List<LogicRecord> records, int limit)
      throws SQLException, NoSuchAlgorithmException {
    long stride = Math.ceilDiv(records.stream().filter(LogicRecord::isQuery).count(), limit);
    int queries = 0;
    for (LogicRecord record : records) {
      if (!record.isQuery()) {
        runStatement(record.sql());
      } else if (queries++ % stride == 0) {
        findings.add(judge(record));
      }
    }
    return findings;
  }

  /** DuckDB gets only the statements that Tarn took, so that both hold the same rows. */
  private void runStatement(String sql) {
    try {
      Sql.execute(tarn.connection(), sql);
      notYetOnDuckDb.add(sql);
    } catch (SQLException e) {
      findings.add(new Finding(Verdict.STATEMENT_REFUSED, describe(e), sql));
    }
  }

  private Finding judge(LogicRecord query) throws SQLException, NoSuchAlgorithmException {
    String sql = query.sql();
    Answer answer;
    try {
      answer = tarn.answer(sql);
    } catch (SQLException e) {
      return new Finding(
          askDuckDb(sql).isPresent() ? Verdict.REFUSED : Verdict.REFUSED_BY_DUCKDB_TOO,
          describe(e),
          sql);
    }
    if (query.isMetBy(answer.rows())) {
      return new Finding(Verdict.SAME_AS_SQLITE, "", sql);
    }
    return askDuckDb(sql)
        .map(
            expected ->
                answer
                    .differenceFrom(expected, Sql.isOrdered(sql))
                    .map(difference -> new Finding(Verdict.WRONG, difference, sql))
                    .orElse(new Finding(Verdict.SAME_AS_DUCKDB, "", sql)))
        .orElse(new Finding(Verdict.UNDECIDED, "", sql));
  }

  private Optional<Answer> askDuckDb(String query) throws SQLException {
    if (duckDb == null) {
      duckDb = DuckDb.connect();
    }
    while (!notYetOnDuckDb.isEmpty()) {
      Sql.execute(duckDb, notYetOnDuckDb.remove());
    }
    try {
      return Optional.of(Answer.of(duckDb, query));
    } catch (SQLException _) {
      return Optional.empty();
    }
  }

  /** Without names and numbers, so that errors of one kind read the same. */
  private static String describe(SQLException error) {
    return error.getSQLState()
        + " "
        + error
            .getMessage()
            .lines()
            .findFirst()
            .orElse("")
            .replaceAll("\"[^\"]*\"|'[^']*'|\\d+", "_");
  }

  @Override
  public void close() throws SQLException {
    if (duckDb != null) {
      duckDb.close();
    }
    tarn.close();
  }
}
