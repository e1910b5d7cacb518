package dev.tarn.cli.shell;

import dev.tarn.api.Command;
import dev.tarn.api.Progress;
import dev.tarn.cli.print.Display;
import dev.tarn.cli.print.TerminalText;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jspecify.annotations.Nullable;

/**
 * A terminal. No control character of a result reaches it, and a slow statement gets a progress
 * bar.
 */
public final class TerminalDisplay implements Display {
  private static final int USUAL_WIDTH = 80;
  private static final int BAR_WIDTH = 30;
  private static final long PATIENCE_MILLIS = 500;
  private static final long REDRAW_MILLIS = 100;

  private final Terminal terminal;
  private final Writer out = new BufferedWriter(new SafeWriter());
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("tarn-progress").daemon().factory());
  private @Nullable Future<?> bar;
  private int drawnWidth;

  private TerminalDisplay(Terminal terminal) {
    this.terminal = terminal;
  }

  /** The terminal of this process. */
  public static Display open() throws IOException {
    return of(TerminalBuilder.builder().system(true).dumb(true).graphemeCluster(false).build());
  }

  /** Whether standard output is a terminal, whatever standard input is. */
  public static boolean isStandardOutput() {
    try {
      return TerminalProvider.load("ffm").isSystemStream(SystemStream.Output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Display of(Terminal terminal) {
    return new TerminalDisplay(terminal);
  }

  public Terminal terminal() {
    return terminal;
  }

  @Override
  public Writer out() {
    return out;
  }

  @Override
  public boolean isTerminal() {
    return true;
  }

  @Override
  public int width() {
    int columns = terminal.getSize().getColumns();
    return columns > 0 ? columns : USUAL_WIDTH;
  }

  @Override
  public synchronized void watch(Command command) {
    bar =
        timer.scheduleWithFixedDelay(
            () -> command.progress().ifPresent(this::draw),
            PATIENCE_MILLIS,
            REDRAW_MILLIS,
            TimeUnit.MILLISECONDS);
  }

  private synchronized void draw(Progress progress) {
    if (bar == null) {
      return;
    }
    int done = (int) (progress.fraction() * BAR_WIDTH);
    String line =
        TerminalText.shorten(
            String.format(
                Locale.ROOT,
                "%3d%% %s%s %.1f s, %,d rows read",
                (int) (100 * progress.fraction()),
                "█".repeat(done),
                "░".repeat(BAR_WIDTH - done),
                progress.elapsed().toMillis() / 1e3,
                progress.rowsRead()),
            width() - 1);
    drawnWidth = Math.max(drawnWidth, line.length());
    terminal.writer().print("\r" + line);
    terminal.flush();
  }

  @Override
  public synchronized void unwatch() {
    if (bar != null) {
      bar.cancel(false);
      bar = null;
    }
    if (drawnWidth > 0) {
      // The terminal may have echoed a ^C after the bar.
      terminal.writer().print("\r" + " ".repeat(Math.min(drawnWidth + 2, width() - 1)) + "\r");
      terminal.flush();
      drawnWidth = 0;
    }
  }

  @Override
  public void changed(long rows) throws IOException {
    if (rows > 0) {
      out.write(
          String.format(
              Locale.ROOT, rows == 1 ? "(%,d row changed)\n" : "(%,d rows changed)\n", rows));
      out.flush();
    }
  }

  @Override
  public void close() throws IOException {
    timer.shutdownNow();
    out.flush();
    terminal.close();
  }

  private final class SafeWriter extends Writer {
    @Override
    public void write(char[] text, int offset, int length) {
      unwatch();
      terminal.writer().write(TerminalText.escapeLines(new String(text, offset, length)));
    }

    @Override
    public void flush() {
      terminal.flush();
    }

    @Override
    public void close() {
      flush();
    }
  }
}
