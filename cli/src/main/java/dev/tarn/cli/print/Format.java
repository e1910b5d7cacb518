package dev.tarn.cli.print;

import dev.tarn.api.Result;
import java.io.IOException;
import java.io.Writer;
import java.util.OptionalInt;

/** How results are printed. */
public enum Format {
  TABLE,
  CSV,
  JSON,
  MARKDOWN;

  /** Whether people read it, so that an empty line belongs between two results. */
  public boolean isForReading() {
    return this == TABLE || this == MARKDOWN;
  }

  /** Prints all rows as they come. */
  public void stream(Result result, Writer out) throws IOException {
    switch (this) {
      case TABLE -> new TablePrinter(result, out).print(OptionalInt.empty(), 0);
      case CSV -> CsvPrinter.print(result, out);
      case JSON -> JsonPrinter.print(result, out);
      case MARKDOWN -> MarkdownPrinter.print(result, out);
    }
  }
}
