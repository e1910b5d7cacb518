package dev.tarn.engine;

import dev.tarn.api.Engine;
import dev.tarn.api.EngineBuilder;
import dev.tarn.api.memory.MemoryPool;
import java.util.List;
import java.util.Map;

/** The service through which {@link Engine#open} finds this module. */
public final class EngineProvider implements EngineBuilder.Provider {
  private static final String LOGGER_VERBOSITY = "slf4j.internal.verbosity";

  /**
   * Tarn's libraries log through SLF4J, which complains if the application has no logger. Bringing
   * one would displace the application's own.
   */
  private static void silenceMissingLogger() {
    if (EngineProvider.class
            .getClassLoader()
            .getResource("META-INF/services/org.slf4j.spi.SLF4JServiceProvider")
        == null) {
      System.getProperties().putIfAbsent(LOGGER_VERBOSITY, "ERROR");
    }
  }

  @Override
  public Engine open(Map<String, String> settings, List<String> scripts) {
    silenceMissingLogger();
    TarnEngine engine = new TarnEngine(settings, new MemoryPool(0, false));
    try {
      scripts.forEach(engine::runAtStart);
      return engine;
    } catch (RuntimeException failure) {
      engine.close();
      throw failure;
    }
  }
}
