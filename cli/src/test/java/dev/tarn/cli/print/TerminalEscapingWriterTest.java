package dev.tarn.cli.print;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class TerminalEscapingWriterTest {
  private static String written(String text, BooleanSupplier isTerminal) throws IOException {
    StringWriter out = new StringWriter();
    try (Writer guard = new TerminalEscapingWriter(out, isTerminal)) {
      guard.write(text);
    }
    return out.toString();
  }

  @Test
  void onlyATerminalGetsControlCharactersSpelledOut() throws IOException {
    assertThat(written("a\033[2J\nb", () -> true)).isEqualTo("a\\u001b[2J\nb");
    assertThat(written("a\033[2J\nb", () -> false)).isEqualTo("a\033[2J\nb");
  }

  @Test
  void plainTextDoesNotAsk() throws IOException {
    assertThat(
            written(
                "a\nb",
                () -> {
                  throw new AssertionError();
                }))
        .isEqualTo("a\nb");
  }
}
