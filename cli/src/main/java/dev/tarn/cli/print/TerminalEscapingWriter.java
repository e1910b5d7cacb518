package dev.tarn.cli.print;

import java.io.IOException;
import java.io.Writer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Escapes control characters when the output is a terminal but the input is not, as in {@code tarn
 * < script.sql}. Detecting a terminal loads JLine, so that is put off until the first control
 * character.
 */
public final class TerminalEscapingWriter extends Writer {
  private final Writer out;
  private final BooleanSupplier isTerminal;
  private @Nullable Boolean escapes;

  public TerminalEscapingWriter(Writer out, BooleanSupplier isTerminal) {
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
