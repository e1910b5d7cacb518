package dev.tarn.cli;

import dev.tarn.api.Result;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * Prints a result in aligned columns. It holds one page of rows at a time, and a later page may
 * widen a column.
 */
final class TablePrinter {
  private static final int PAGE_ROWS = 10_000;
  private static final int PAGE_CHARACTERS = 1 << 22;

  /** One huge value does not pad all the other rows to its width. */
  private static final int WIDEST_PADDING = 120;

  private final Result result;
  private final Writer out;
  private final List<Field> columns;
  private final int[] widths;

  TablePrinter(Result result, Writer out) {
    this.result = result;
    this.out = out;
    columns = result.columns();
    widths = new int[columns.size()];
  }

  void print() throws IOException {
    String[] header = cells(column -> columns.get(column).name());
    List<String[]> page = nextPage();
    printRow(header);
    out.write(
        Arrays.stream(widths).mapToObj("─"::repeat).collect(Collectors.joining("─┼─", "", "\n")));
    for (; !page.isEmpty(); page = nextPage()) {
      for (String[] row : page) {
        printRow(row);
      }
    }
  }

  private List<String[]> nextPage() {
    List<String[]> page = new ArrayList<>();
    long characters = 0;
    while (page.size() < PAGE_ROWS && characters < PAGE_CHARACTERS && result.next()) {
      String[] row = cells(column -> Objects.requireNonNullElse(result.text(column), "NULL"));
      page.add(row);
      characters += Arrays.stream(row).mapToLong(String::length).sum();
    }
    return page;
  }

  private String[] cells(IntFunction<String> texts) {
    String[] cells = new String[widths.length];
    for (int column = 0; column < cells.length; column++) {
      cells[column] = TerminalText.escape(texts.apply(column));
      widths[column] =
          Math.clamp(TerminalText.width(cells[column]), widths[column], WIDEST_PADDING);
    }
    return cells;
  }

  private void printRow(String[] cells) throws IOException {
    for (int column = 0; column < cells.length; column++) {
      boolean last = column == cells.length - 1;
      String padding = " ".repeat(Math.max(0, widths[column] - TerminalText.width(cells[column])));
      if (isNumber(columns.get(column).type())) {
        out.append(padding).append(cells[column]);
      } else {
        out.append(cells[column]).append(last ? "" : padding);
      }
      out.write(last ? "\n" : " │ ");
    }
  }

  private static boolean isNumber(Type type) {
    return type instanceof DecimalType
        || type.layout() == Layout.DOUBLE
        || (type instanceof ScalarType scalar && scalar.isInteger());
  }
}
