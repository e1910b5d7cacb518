package dev.tarn.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Engine;
import dev.tarn.api.Session;
import dev.tarn.api.TarnException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs statements in a JVM with a small heap, which exits if that ever runs out. */
final class SmallHeap {
  private static final String FINE = "fine";

  private SmallHeap() {}

  /** For each statement, {@code fine} or the name of its error's SQLSTATE and the message. */
  static List<String> outcomes(int megabytes, List<String> statements, Path folder)
      throws IOException, InterruptedException {
    Path script = Files.write(folder.resolve("statements"), statements);
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + megabytes + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseG1GC",
                "-XX:-UsePerfData",
                SmallHeap.class.getName())
            .redirectInput(script.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Process process = builder.start();
    List<String> outcomes = process.inputReader(StandardCharsets.UTF_8).lines().toList();
    int last = Math.clamp(outcomes.size() - 1, 0, statements.size() - 1);
    assertThat(process.waitFor())
        .as("%.300s: %s", statements.get(last), outcomes.stream().skip(last).toList())
        .isZero();
    return outcomes;
  }

  static boolean isFine(String outcome) {
    return outcome.equals(FINE);
  }

  public static void main(String[] arguments) {
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    try (Engine engine = Engine.builder().memoryLimit("1GB").threads(2).open();
        Session session = engine.newSession()) {
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
          .lines()
          .forEach(sql -> out.println(outcome(session, sql)));
    }
  }

  private static String outcome(Session session, String sql) {
    try {
      session.execute(sql).finish();
      return FINE;
    } catch (TarnException e) {
      return "%s %.200s".formatted(e.state(), e.getMessage().replace('\n', ' '));
    }
  }
}
