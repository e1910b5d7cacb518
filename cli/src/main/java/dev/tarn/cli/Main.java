package dev.tarn.cli;

import dev.tarn.api.Engine;
import dev.tarn.api.TarnException;
import dev.tarn.engine.Version;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** Runs SQL from arguments and files. Standard output gets results and nothing else. */
@CommandLine.Command(
    name = "tarn",
    description = "Runs SQL on Parquet files and lakehouse tables.",
    customSynopsis = {"tarn [--format table|csv] (-c SQL | -f FILE)...", "       tarn demo"},
    sortOptions = false)
public final class Main {
  private static final int FAILED = 1;

  /** One -c or -f. */
  private static final class Input {
    @Option(
        names = "-c",
        paramLabel = "SQL",
        description = "Run statements that semicolons separate.")
    private @Nullable String sql;

    @Option(
        names = "-f",
        paramLabel = "FILE",
        description = "Run a file's statements; - is standard input.")
    private String file = "-";
  }

  @ArgGroup(multiplicity = "0..*")
  private List<Input> inputs = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "Print results as a table (the default) or as csv.")
  private Format format = Format.TABLE;

  @Option(names = "--version", description = "Print the version.")
  private boolean version;

  @Option(
      names = {"-h", "--help"},
      description = "Print this help.")
  private boolean help;

  private final InputStream in;
  private final Writer out;
  private final PrintWriter errors;

  private Main(InputStream in, OutputStream out, OutputStream errors) {
    this.in = in;
    this.out = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8), 1 << 16);
    this.errors = new PrintWriter(errors, true, StandardCharsets.UTF_8);
  }

  public static void main(String[] arguments) {
    System.exit(run(arguments, System.in, new FileOutputStream(FileDescriptor.out), System.err));
  }

  /** Returns the exit status. */
  static int run(String[] arguments, InputStream in, OutputStream out, OutputStream errors) {
    Main main = new Main(in, out, errors);
    try (Writer _ = main.out) {
      return main.run(arguments);
    } catch (CommandLine.ParameterException e) {
      return main.fail(e.getMessage() + "\nTry 'tarn --help'.");
    } catch (IOException e) {
      // A reader such as head that has seen enough is no failure.
      return "Broken pipe".equals(e.getMessage())
          ? 0
          : main.fail("Cannot write the output: " + e.getMessage());
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      TarnException error = TarnException.from(e);
      return main.fail("Error " + error.state().code() + ": " + error.getMessage());
    }
  }

  private int run(String[] arguments) throws IOException {
    CommandLine parser =
        new CommandLine(this)
            .addSubcommand(new Demo())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false);
    boolean demo = parser.parseArgs(arguments).hasSubcommand();
    if (help) {
      out.write(parser.getUsageMessage(CommandLine.Help.Ansi.OFF));
    } else if (version) {
      out.write("tarn " + Version.text() + "\n");
    } else if (inputs.isEmpty() && !demo) {
      return fail(parser.getUsageMessage(CommandLine.Help.Ansi.OFF));
    } else {
      try (Engine engine = Engine.open()) {
        ScriptRunner runner = new ScriptRunner(engine.newSession(), format, out);
        for (Input input : inputs) {
          runner.run(input.sql == null ? ScriptFiles.read(input.file, in) : input.sql);
        }
        if (demo) {
          parser
              .getSubcommands()
              .values()
              .iterator()
              .next()
              .<Demo>getCommand()
              .run(runner, out, errors);
        }
      }
    }
    return 0;
  }

  private int fail(String message) {
    message.lines().map(TerminalText::escape).forEach(errors::println);
    return FAILED;
  }
}
