package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Engine;
import dev.tarn.api.Result;
import dev.tarn.runtime.VectorApi;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class VectorModuleTest {
  /** Runs in a JVM of its own, with the export that the jar's manifest has. */
  static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
      System.out.println(VectorApi.isPresent());
      VectorModule.add();
      System.out.println(VectorApi.isPresent());
      try (Engine engine = Engine.open();
          Result result = engine.newSession().execute("SELECT sum(n + n) FROM range(64) t(n)")) {
        result.next();
        System.out.println(result.get(0));
      }
    }
  }

  @Test
  void addsTheModuleToARunningJvmWithNoWarning() throws Exception {
    Process probe =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Probe.class.getName())
            .redirectErrorStream(true)
            .start();
    assertThat(probe.inputReader(StandardCharsets.UTF_8).lines())
        .containsExactly("false", "true", "4032");
  }
}
