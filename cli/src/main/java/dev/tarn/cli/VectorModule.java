package dev.tarn.cli;

import dev.tarn.runtime.VectorApi;
import java.time.Duration;

/**
 * Enables the loops that use the Vector API. The JVM's {@code --add-modules} option would print a
 * warning and disable the ahead-of-time cache. So the module is added at run time, through a
 * package that the jar's manifest exports.
 */
final class VectorModule {
  /**
   * The Vector API loops take about a second to compile, which does not pay off in a shorter run.
   */
  private static final Duration DELAY = Duration.ofMinutes(1);

  private VectorModule() {}

  static void addLater() {
    Thread.ofPlatform()
        .name("tarn-vector-module")
        .daemon()
        .start(
            () -> {
              try {
                Thread.sleep(DELAY);
                add();
              } catch (InterruptedException | ReflectiveOperationException _) {
                // The plain loops stay in use.
              }
            });
  }

  static void add() throws ReflectiveOperationException {
    Class.forName("jdk.internal.module.Modules")
        .getMethod("loadModule", String.class)
        .invoke(null, "jdk.incubator.vector");
    VectorApi.refresh();
  }
}
