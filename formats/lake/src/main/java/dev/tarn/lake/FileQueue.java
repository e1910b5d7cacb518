package dev.tarn.lake;

import dev.tarn.storage.Entry;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Task;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Small files that a library will ask for one after another, such as manifests or commits. Those in
 * an object store are fetched ahead, so that their waits overlap. Any thread may call it.
 */
public final class FileQueue implements AutoCloseable {
  private static final int MOST_FILES_AHEAD = 32;
  private static final long MOST_BYTES_AHEAD = 32 << 20;

  private record Fetch(Entry file, Task<byte[]> task) {}

  private final TableFolder folder;
  private final SequencedMap<String, Entry> waiting = new LinkedHashMap<>();
  private final Map<String, Fetch> started = new HashMap<>();
  private final long mostBytes;
  private long bytesAhead;

  /** Takes the files in the order in which they will be wanted. */
  public FileQueue(TableFolder folder, List<Entry> files) {
    this.folder = folder;
    mostBytes = Math.min(MOST_BYTES_AHEAD, Storage.metadataAllowance(folder.storage().pool()));
    files.stream()
        .filter(file -> file.isRemote() && file.size() <= mostBytes)
        .forEach(file -> waiting.put(file.location(), file));
    fill();
  }

  private synchronized void fill() {
    while (!waiting.isEmpty()
        && started.size() < MOST_FILES_AHEAD
        && bytesAhead + waiting.firstEntry().getValue().size() <= mostBytes) {
      Entry file = waiting.pollFirstEntry().getValue();
      bytesAhead += file.size();
      started.put(
          file.location(), new Fetch(file, Task.start(() -> folder.read(file, 0, file.size()))));
    }
  }

  /**
   * The bytes of the file that metadata calls {@code path}, or null if the caller must read them
   * itself.
   */
  public byte @Nullable [] take(String path) {
    String location = folder.resolve(path);
    Fetch fetch;
    synchronized (this) {
      waiting.remove(location);
      fetch = started.remove(location);
      if (fetch == null) {
        return null;
      }
      bytesAhead -= fetch.file().size();
      fill();
    }
    try {
      return fetch.task().await();
    } finally {
      fetch.task().stop();
    }
  }

  @Override
  public synchronized void close() {
    waiting.clear();
    started.values().forEach(fetch -> fetch.task().stop());
    started.clear();
  }
}
