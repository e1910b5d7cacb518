package dev.tarn.engine.session;

import dev.tarn.api.Engine;
import dev.tarn.api.EngineBuilder;
import dev.tarn.runtime.memory.MemoryPool;
import dev.tarn.runtime.memory.SharedLimits;
import java.util.List;
import java.util.Map;

/** The service through which {@link Engine#open} finds this module. */
public final class EngineProvider implements EngineBuilder.Provider {

  @Override
  public Engine open(Map<String, String> settings, List<String> scripts) {

    TarnEngine engine = new TarnEngine(settings, new MemoryPool(SharedLimits.OF_JVM, false));
    try {
      scripts.forEach(engine::runAtStart);
      return engine;
    } catch (RuntimeException failure) {
      engine.close();
      throw failure;
    }
  }
}
