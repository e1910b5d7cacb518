package dev.tarn.lake;

import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots that were used last, so that a query on an unchanged table reads no manifest or
 * log. The garbage collector takes them when the heap is short.
 */
public final class SnapshotCache {
  private static final int CAPACITY = 64;

  private record Key(LakeCall call, Object state) {}

  private final LinkedHashMap<Key, SoftReference<TableSnapshot>> snapshots =
      new LinkedHashMap<>(CAPACITY, 0.75f, true);

  /** The snapshot for a call. The {@code state} must differ whenever the table has changed. */
  public TableSnapshot get(LakeCall call, Object state, Supplier<TableSnapshot> loader) {
    Key key = new Key(call, state);
    TableSnapshot snapshot = find(key);
    if (snapshot == null) {
      snapshot = loader.get();
      put(key, snapshot);
    }
    return snapshot;
  }

  private synchronized @Nullable TableSnapshot find(Key key) {
    SoftReference<TableSnapshot> cached = snapshots.get(key);
    return cached == null ? null : cached.get();
  }

  private synchronized void put(Key key, TableSnapshot snapshot) {
    snapshots.keySet().removeIf(older -> older.call().equals(key.call()));
    snapshots.put(key, new SoftReference<>(snapshot));
    if (snapshots.size() > CAPACITY) {
      snapshots.pollFirstEntry();
    }
  }
}
