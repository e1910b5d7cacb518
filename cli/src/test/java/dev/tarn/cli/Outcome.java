package dev.tarn.cli;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a command did. */
record Outcome(int status, String out, String errors) {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** Runs the command line in this JVM. */
  static Outcome of(String... arguments) {
    return withInput("", arguments);
  }

  static Outcome withInput(String input, String... arguments) {
    var out = new ByteArrayOutputStream();
    var errors = new ByteArrayOutputStream();
    int status =
        Main.run(
            arguments,
            new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
            new OutputStreamWriter(out, StandardCharsets.UTF_8),
            errors,
            false);
    return new Outcome(
        status, out.toString(StandardCharsets.UTF_8), errors.toString(StandardCharsets.UTF_8));
  }

  /** Runs a process, whose error output passes through a file in {@code scratch}. */
  static Outcome of(ProcessBuilder command, Path scratch) throws IOException, InterruptedException {
    Path errors = scratch.resolve("errors.txt");
    Process process = command.redirectError(errors.toFile()).start();
    String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Outcome(process.waitFor(), out, Files.readString(errors));
  }

  /** Runs a new JVM with this one's class path and no flags. */
  static Outcome ofJava(Path scratch, String... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder command = new ProcessBuilder(JAVA, "-cp", System.getProperty("java.class.path"));
    command.command().addAll(List.of(arguments));
    return of(command, scratch);
  }
}
