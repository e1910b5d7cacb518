package dev.tarn.remote.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.engine.TestEngine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * An engine, and one server for all tests, which ends with the JVM. The property {@code
 * spark.connect.url} names one that runs already.
 */
abstract class SparkFixture {
  private static final Path INTEROP = Path.of("../../formats/spark-interop/target");
  private static final List<String> OPENED =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.nio",
          "java.util",
          "java.net",
          "sun.nio.ch",
          "sun.util.calendar");

  private static Process server;
  static String url = System.getProperty("spark.connect.url");
  TestEngine tarn;

  @BeforeAll
  static void startServer() throws IOException {
    if (url != null) {
      return;
    }
    Path folder = Files.createTempDirectory(Path.of("target"), "spark").toAbsolutePath();
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx2g",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=256m",
                "-Dio.netty.tryReflectionSetAccessible=true",
                "--sun-misc-unsafe-memory-access=allow",
                "--enable-native-access=ALL-UNNAMED"));
    OPENED.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(
        List.of(
            "-cp",
            INTEROP.resolve("test-classes")
                + File.pathSeparator
                + Files.readString(INTEROP.resolve("spark.classpath")),
            "dev.tarn.interop.LocalSpark",
            folder.toString()));
    Path log = folder.resolve("server.log");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(log.toFile());
    builder
        .environment()
        .putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "AWS_EC2_METADATA_DISABLED", "true"));
    server = builder.start();
    url =
        "sc://127.0.0.1:"
            + server
                .inputReader()
                .lines()
                .filter(line -> line.startsWith("Port "))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Spark did not start: see " + log))
                .substring("Port ".length());
  }

  @BeforeEach
  void openEngine() {
    tarn = new TestEngine(Map.of("spark_connect_url", url));
  }

  @AfterEach
  void closeEngine() {
    tarn.close();
  }

  /** The rows of a query, which must be the same in Tarn and on Spark. */
  List<String> bothWays(String sql) {
    List<String> local = tarn.rows("SET executor = 'local'; " + sql);
    assertThat(tarn.rows("SET executor = 'spark'; " + sql)).as(sql).isEqualTo(local);
    return local;
  }

  String plan(String sql) {
    return String.join("\n", tarn.rows("SET executor = 'spark'; EXPLAIN " + sql));
  }

  void assertSentWhole(String sql) {
    assertThat(plan(sql))
        .as(sql)
        .startsWith("Scan Spark")
        .containsOnlyOnce("SQL: ")
        .contains("== Physical Plan ==")
        .doesNotContain("Stays in Tarn");
  }
}
