package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.StorageLocation;
import dev.tarn.api.TarnException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An engine's storage locations. Any thread may call it. */
public final class Locations {
  private final Map<String, StorageLocation> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public synchronized boolean has(String name) {
    return byName.containsKey(name);
  }

  public synchronized void add(StorageLocation location, boolean replace) {
    if (!replace && has(location.name())) {
      throw new TarnException(
          SqlState.DUPLICATE_OBJECT,
          "The storage location \"" + location.name() + "\" exists already");
    }
    byName.put(location.name(), location);
  }

  public synchronized void remove(String name) {
    if (byName.remove(name) == null) {
      throw new TarnException(
          SqlState.UNDEFINED_OBJECT, "There is no storage location \"" + name + "\"");
    }
  }

  public synchronized List<StorageLocation> list() {
    return List.copyOf(byName.values());
  }
}
