package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Engine;
import dev.tarn.api.Session;
import dev.tarn.tpch.TpchData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples in the README and under docs/, as docs/testing.md describes. */
class DocumentationTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?ms)^```(sql|java|console)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?");
  private static final Pattern SHELL_WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");
  private static final String PROGRAM_START =
      """
      import dev.tarn.api.*;
      import java.sql.*;
      import org.apache.arrow.vector.ipc.ArrowReader;
      void main() throws Exception {
      """;

  @TempDir Path scratch;

  @BeforeAll
  static void generateTheDemosFiles() throws IOException {
    TpchData.generate(0.01, Path.of("target/demo"));
  }

  static List<Path> pages() throws IOException {
    try (Stream<Path> pages = Files.list(Path.of("../docs"))) {
      return Stream.concat(Stream.of(Path.of("../README.md")), pages.sorted())
          .filter(page -> page.toString().endsWith(".md"))
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pages")
  void examplesWork(Path page) throws Exception {
    try (Engine engine = Engine.open()) {
      Session session = engine.newSession();
      for (MatchResult example : EXAMPLE.matcher(Files.readString(page)).results().toList()) {
        switch (example.group(1)) {
          case "sql" -> session.execute(example.group(2)).finish();
          case "java" -> runJava(example.group(2), example.group(3));
          default -> runConsole(example.group(2));
        }
      }
    }
  }

  private void runJava(String code, String expected) throws Exception {
    Path program = Files.writeString(scratch.resolve("Example.java"), PROGRAM_START + code + "}");
    Outcome outcome = Outcome.ofJava(scratch, program.toString());
    assertThat(outcome.status()).as(outcome.errors()).isZero();
    if (expected != null) {
      assertThat(outcome.out()).isEqualToNormalizingWhitespace(expected);
    }
  }

  private static void runConsole(String transcript) {
    Pattern.compile("(?m)^\\$ \\./tarn ")
        .splitAsStream(transcript)
        .skip(1)
        .map(exchange -> exchange.split("\n", 2))
        .forEach(
            exchange -> {
              Outcome outcome =
                  Outcome.of(
                      SHELL_WORD
                          .matcher(exchange[0])
                          .results()
                          .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
                          .toArray(String[]::new));
              assertThat(outcome.out() + outcome.errors())
                  .isEqualToNormalizingWhitespace(exchange[1]);
            });
  }
}
