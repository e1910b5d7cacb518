package dev.tarn.cli.print;

import dev.tarn.api.Result;
import dev.tarn.api.type.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Prints a header and rows as in RFC 4180. NULL is an empty field, and empty text is {@code ""}.
 */
final class CsvPrinter {
  private CsvPrinter() {}

  static void print(Result result, Writer out) throws IOException {
    List<Field> columns = result.columns();
    printLine(columns.size(), column -> columns.get(column).name(), out);
    while (result.next()) {
      printLine(columns.size(), result::text, out);
    }
  }

  private static void printLine(int columns, IntFunction<@Nullable String> cells, Writer out)
      throws IOException {
    for (int column = 0; column < columns; column++) {
      if (column > 0) {
        out.write(',');
      }
      String text = cells.apply(column);
      if (text != null) {
        out.write(needsQuotes(text) ? '"' + text.replace("\"", "\"\"") + '"' : text);
      }
    }
    out.write('\n');
  }

  private static boolean needsQuotes(String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == ',' || next == '"' || next == '\n' || next == '\r') {
        return true;
      }
    }
    return text.isEmpty();
  }
}
