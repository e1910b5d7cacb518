package dev.tarn.storage.azure;

import dev.tarn.storage.LocationOptions;
import dev.tarn.storage.remote.ObjectClient;
import java.util.List;

/** Builds an Azure client from a location's options. */
public final class AzureProvider implements ObjectClient.Provider {
  @Override
  public List<String> schemes() {
    return List.of("abfss", "az");
  }

  @Override
  public ObjectClient open(LocationOptions options) {
    return new AzureObjects(new Containers(options));
  }
}
