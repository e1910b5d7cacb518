package dev.tarn.engine;

import dev.tarn.api.Engine;
import dev.tarn.api.memory.MemoryPool;
import java.util.Map;

/** The service through which {@link Engine#open} finds this module. */
public final class EngineProvider implements Engine.Provider {
  @Override
  public Engine open(Map<String, String> settings) {
    return new TarnEngine(settings, new MemoryPool(0, false));
  }
}
