package dev.tarn.cli.print;

import dev.tarn.api.Result;
import dev.tarn.api.type.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints a table of GitHub's Markdown, in which no value is taken for markup. */
final class MarkdownPrinter {
  /** An underscore within a word is plain text. */
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*\\[\\]<>|~&$]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

  private MarkdownPrinter() {}

  static void print(Result result, Writer out) throws IOException {
    List<Field> columns = result.columns();
    printLine(columns.size(), column -> escape(columns.get(column).name()), out);
    printLine(
        columns.size(),
        column -> TablePrinter.isNumber(columns.get(column).type()) ? "---:" : "---",
        out);
    while (result.next()) {
      printLine(
          columns.size(),
          column -> escape(Objects.requireNonNullElse(result.text(column), "NULL")),
          out);
    }
  }

  private static String escape(String text) {
    return TerminalText.escape(MARKUP.matcher(text).replaceAll("\\\\$0").replace("\n", "<br>"));
  }

  private static void printLine(int columns, IntFunction<String> cells, Writer out)
      throws IOException {
    out.write(
        IntStream.range(0, columns)
            .mapToObj(cells)
            .collect(Collectors.joining(" | ", "| ", " |\n")));
  }
}
