package dev.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Command;
import dev.tarn.api.Engine;
import dev.tarn.api.Session;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TemporaryTablesTest {
  private final Engine engine = Engine.builder().memoryLimit("60MB").threads(1).open();
  private final Session one = engine.newSession();
  private final Session other = engine.newSession();

  @AfterEach
  void close() {
    engine.close();
  }

  private static List<String> run(Session session, String sql) {
    return session.execute(sql).stream(String.class).toList();
  }

  private static void change(Session session, String sql) {
    session.execute(sql).finish();
  }

  @Test
  void eachSessionHasItsOwn() {
    change(one, "CREATE TEMP TABLE t AS SELECT 'one'; CREATE TEMPORARY VIEW v AS FROM t");
    assertThat(run(other, "SHOW TABLES")).isEmpty();
    assertThat(run(other, "SELECT table_name FROM information_schema.columns")).isEmpty();
    for (String sql : List.of("FROM t", "FROM v", "FROM temp.t", "DROP TABLE t", "DROP VIEW v")) {
      assertThatThrownBy(() -> change(other, sql))
          .hasMessageMatching("(?s)(Unknown|There is no).*");
    }
    change(other, "CREATE TEMP TABLE t (a VARCHAR); INSERT INTO t VALUES ('other')");
    assertThat(run(one, "FROM v")).containsExactly("one");
    assertThat(run(other, "FROM memory.temp.t")).containsExactly("other");
    assertThat(run(one, "SELECT table_schema || '.' || table_name FROM information_schema.tables"))
        .containsExactly("temp.t", "temp.v");
  }

  @Test
  void aTemporaryTableHidesASharedOneExceptFromSharedViews() {
    change(one, "CREATE TABLE t AS SELECT 'shared'; CREATE VIEW v AS FROM t");
    Command prepared = one.prepare("FROM t");
    assertThat(prepared.execute().stream(String.class)).containsExactly("shared");
    change(one, "CREATE TEMP TABLE t AS SELECT 'own'");
    assertThat(prepared.execute().stream(String.class)).containsExactly("own");
    assertThat(run(one, "FROM v UNION ALL FROM main.t")).containsExactly("shared", "shared");
    change(one, "DROP TABLE t");
    assertThat(prepared.execute().stream(String.class)).containsExactly("shared");
  }

  @Test
  void aViewOfATemporaryTableIsTemporary() {
    change(one, "CREATE TEMP TABLE t AS SELECT 'own'; CREATE VIEW v AS FROM t");
    assertThat(run(one, "FROM v")).containsExactly("own");
    assertThat(run(other, "SHOW TABLES")).isEmpty();
    assertThatThrownBy(() -> change(one, "CREATE VIEW main.w AS FROM v"))
        .hasMessageContaining("cannot be shared");
    assertThatThrownBy(() -> change(one, "CREATE TEMP TABLE main.u (a INT)"))
        .hasMessageContaining("cannot be in the schema main");
  }

  @Test
  void aTemporaryViewCannotHideWhatItReads() {
    change(one, "CREATE TABLE t AS SELECT 'shared'");
    assertThatThrownBy(() -> change(one, "CREATE TEMP VIEW t AS FROM t"))
        .hasMessageContaining("refer to itself");
    change(one, "CREATE TEMP VIEW t AS FROM main.t");
    assertThat(run(one, "FROM t")).containsExactly("shared");
  }

  @Test
  void closingASessionFreesItsTables() {
    for (int i = 0; i < 10; i++) {
      try (Session session = engine.newSession()) {
        assertThat(session.execute("CREATE TEMP TABLE t AS FROM range(2000000)").finish())
            .isEqualTo(2_000_000);
      }
    }
  }
}
