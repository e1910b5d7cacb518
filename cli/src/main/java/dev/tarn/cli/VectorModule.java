package dev.tarn.cli;

import dev.tarn.runtime.VectorApi;
import java.time.Duration;

/**
 * Switches the Vector API variants on. The JVM's own option for the module prints a warning and
 * rules out the ahead-of-time cache, so the module is added later, through a package that the jar's
 * manifest exports.
 */
final class VectorModule {
  /** The variants take about a second to compile, which a shorter run would not win back. */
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
