package dev.tarn.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Engine;
import java.util.ArrayList;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.Parser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PromptTest {
  private final StatementParser parser = new StatementParser();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "SELECT ';",
        "SELECT 'it'';",
        "SELECT 1 -- ;",
        "SELECT 1; /* ;",
        "SELECT \"a;",
        "SELECT E'\\';",
        "SELECT $$;",
        "SELECT 1; SELECT"
      })
  void waitsForTheRestOfAStatement(String text) {
    assertThatThrownBy(() -> parser.parse(text, 0, Parser.ParseContext.ACCEPT_LINE))
        .isInstanceOf(EOFError.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-- note",
        ".help",
        "quit",
        "SELECT '\\', '';",
        "SELECT 1\n; -- done",
        "SELECT $1, $a$;$a$;"
      })
  void acceptsWhatIsComplete(String text) {
    assertThat(parser.parse(text, 0, Parser.ParseContext.ACCEPT_LINE).line()).isEqualTo(text);
  }

  @Test
  void highlightingKeepsTheText() {
    String text = "select 'a' ,\n  1.5 from t -- note";
    assertThat(new SqlHighlighter().highlight(null, text)).hasToString(text);
    assertThat(new SqlHighlighter().highlight(null, text).toAnsi()).contains("\033[32m'a'");
  }

  @Test
  void completesTablesColumnsAndFunctions() {
    try (Engine engine =
        Engine.builder()
            .script(
                "CREATE TABLE sales (price INTEGER, \"order\" INTEGER); CREATE TABLE shops (place VARCHAR)")
            .open()) {
      assertThat(offers(engine, "SELECT * FROM s|")).containsExactly("sales", "shops");
      assertThat(offers(engine, "SELECT p| FROM sales"))
          .contains("price", "power(", "partition")
          .doesNotContain("place");
      assertThat(offers(engine, "SELECT p|")).contains("price", "place");
      assertThat(offers(engine, "FROM sales s WHERE s.|")).containsExactly("price", "\"order\"");
    }
  }

  private List<String> offers(Engine engine, String typed) {
    var line =
        parser.parse(typed.replace("|", ""), typed.indexOf('|'), Parser.ParseContext.COMPLETE);
    List<Candidate> candidates = new ArrayList<>();
    new SqlCompleter(engine, engine.newSession()).complete(null, line, candidates);
    return candidates.stream()
        .map(Candidate::value)
        .filter(value -> value.startsWith(line.word()))
        .toList();
  }

  @Test
  void theHistoryKeepsNoSecrets() {
    SecretFreeHistory history = new SecretFreeHistory();
    List.of(
            "ATTACH 'x' AS db",
            "CREATE STORAGE\nLOCATION l (x 'y')",
            "CRATE (secret_access_key 'a')",
            "FROM 'https://me:pw@host/a'",
            "FROM 'https://host/a?sig=1'",
            "FROM 's3://lake/orders' WHERE o_orderkey = 1")
        .forEach(history::add);
    assertThat(history)
        .extracting(entry -> entry.line())
        .containsExactly("FROM 's3://lake/orders' WHERE o_orderkey = 1");
  }
}
