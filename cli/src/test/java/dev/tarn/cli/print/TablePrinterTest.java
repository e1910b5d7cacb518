package dev.tarn.cli.print;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Engine;
import dev.tarn.api.Result;
import java.io.IOException;
import java.io.StringWriter;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class TablePrinterTest {
  @Test
  void aPageOfManyShortCellsHasFewerRows() throws IOException {
    StringWriter out = new StringWriter();
    try (Engine engine = Engine.open()) {
      Result result =
          engine
              .newSession()
              .execute(
                  "SELECT CASE i WHEN 999 THEN 'wide' ELSE 'x' END AS a"
                      + ", 1 AS b".repeat(200)
                      + " FROM range(1000) t(i)");
      new TablePrinter(result, out).print(OptionalInt.empty(), 0);
    }
    // The last row is not on the page that the header is laid out for.
    assertThat(out.toString()).startsWith("a │ b").contains("\nwide │ 1");
  }

  @Test
  void aTableFitsTheScreen() throws IOException {
    StringWriter out = new StringWriter();
    try (Engine engine = Engine.open()) {
      Result result =
          engine
              .newSession()
              .execute(
                  "SELECT i, repeat('日本', 50) AS text, 12345678901234567890 AS big, 'left out of it' AS more FROM range(5000) t(i)");
      new TablePrinter(result, out).print(OptionalInt.of(50), 2);
    }
    assertThat(out.toString())
        .startsWith(
            """
        i │ text                    │                  big
        ──┼─────────────────────────┼─────────────────────
        0 │ 日本日本日本日本日本日… │ 12345678901234567890
        1 │ 日本日本日本日本日本日… │ 12345678901234567890
        (2 of 5,000 rows, 3 of 4 columns,""");
  }
}
