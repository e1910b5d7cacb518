package dev.tarn.cli.print;

import dev.tarn.api.Command;
import java.io.IOException;
import java.io.Writer;

/** Where results go. */
public interface Display extends AutoCloseable {
  Writer out();

  default boolean isTerminal() {
    return false;
  }

  /** How many characters fit a line. */
  default int width() {
    return Integer.MAX_VALUE;
  }

  /** Shows a statement's progress, until something is written or {@link #unwatch} is called. */
  default void watch(Command command) {}

  default void unwatch() {}

  /** Says how many rows a statement has changed. */
  default void changed(long rows) throws IOException {}

  @Override
  default void close() throws IOException {}

  /**
   * Output to a file or another program. It gets complete results, and no progress or status text.
   */
  record Pipe(Writer out) implements Display {}
}
