package dev.tarn.cli.print;

import java.io.IOException;
import java.io.Writer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Spells out control characters if the output is a terminal although the input is not, as in {@code
 * tarn < script.sql}. Finding that out loads JLine, so it waits for the first such character.
 */
public final class ScreenGuard extends Writer {
  private final Writer out;
  private final BooleanSupplier isTerminal;
  private @Nullable Boolean escapes;

  public ScreenGuard(Writer out, BooleanSupplier isTerminal) {
    this.out = out;
    this.isTerminal = isTerminal;
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    for (int i = offset; escapes == null && i < offset + length; i++) {
      if (text[i] != '\n' && TerminalText.isControl(text[i])) {
        escapes = isTerminal.getAsBoolean();
      }
    }
    if (Boolean.TRUE.equals(escapes)) {
      out.write(TerminalText.escapeLines(new String(text, offset, length)));
    } else {
      out.write(text, offset, length);
    }
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
