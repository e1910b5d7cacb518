package dev.tarn.storage.remote;

import dev.tarn.api.memory.EngineMemory;
import dev.tarn.storage.LocationOptions;
import dev.tarn.storage.RemoteStore;
import dev.tarn.storage.Restrictions;
import java.util.List;

/** Serves {@code http://} and {@code https://} locations. */
public final class WebProvider implements RemoteStore.Provider {
  @Override
  public List<String> schemes() {
    return List.of("http", "https");
  }

  @Override
  public RemoteStore openStore(
      LocationOptions options, Restrictions restrictions, EngineMemory memory) {
    return new WebStore(options, restrictions, memory);
  }
}
