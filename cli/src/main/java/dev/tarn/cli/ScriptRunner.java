package dev.tarn.cli;

import dev.tarn.api.Command;
import dev.tarn.api.Result;
import dev.tarn.api.Session;
import java.io.IOException;
import java.io.Writer;

/** Runs statements in order, prints each result, and stops at the first error. */
final class ScriptRunner {
  private final Session session;
  private final Format format;
  private final Writer out;
  private boolean printedResult;

  ScriptRunner(Session session, Format format, Writer out) {
    this.session = session;
    this.format = format;
    this.out = out;
  }

  void run(String sql) throws IOException {
    for (Command command : session.parse(sql)) {
      try (Result result = command.execute()) {
        if (command.returnsRows()) {
          print(result);
        }
      }
    }
  }

  private void print(Result result) throws IOException {
    switch (format) {
      case CSV -> CsvPrinter.print(result, out);
      case TABLE -> {
        out.write(printedResult ? "\n" : "");
        new TablePrinter(result, out).print();
      }
    }
    printedResult = true;
    out.flush();
  }
}
