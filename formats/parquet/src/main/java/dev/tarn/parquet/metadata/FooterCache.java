package dev.tarn.parquet.metadata;

import dev.tarn.api.memory.MemoryPool;
import dev.tarn.storage.Entry;
import dev.tarn.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * The footers that were used last, within an eighth of the memory limit and of the heap. Any thread
 * may call it.
 */
public final class FooterCache {
  private static final int SHARE_OF_MEMORY = 8;
  private static final int CONCURRENT_READS = 32;

  /** A file this new could be rewritten with no change to its time, so its footer is not kept. */
  private static final Duration CLOCK_STEP = Duration.ofSeconds(2);

  private final Storage storage;
  private final FooterCache keeper;
  private final LinkedHashMap<String, Footer> footers = new LinkedHashMap<>(16, 0.75f, true);
  private long heapBytes;

  public FooterCache(Storage storage) {
    this.storage = storage;
    keeper = this;
  }

  /**
   * A cache that reads through another storage, and keeps its footers with those of {@code keeper}.
   */
  public FooterCache(Storage storage, FooterCache keeper) {
    this.storage = storage;
    this.keeper = keeper;
  }

  public Footer get(Entry file, MemoryPool pool) {
    Footer cached = keeper.cached(file);
    if (cached != null) {
      return cached;
    }
    boolean settled =
        Duration.between(file.modified(), Instant.now()).abs().compareTo(CLOCK_STEP) > 0;
    Footer footer = FooterParser.read(storage, file, pool);
    if (settled) {
      keeper.keep(
          footer, Math.min(pool.limit(), Runtime.getRuntime().maxMemory()) / SHARE_OF_MEMORY);
    }
    return footer;
  }

  /** The footers of some files, in their order. Those not cached are read in parallel. */
  public List<Footer> getAll(List<Entry> files, MemoryPool pool) {
    if (files.size() == 1 || files.stream().allMatch(file -> keeper.cached(file) != null)) {
      return files.stream().map(file -> get(file, pool)).toList();
    }
    return files.stream()
        .gather(Gatherers.mapConcurrent(CONCURRENT_READS, file -> get(file, pool)))
        .toList();
  }

  private synchronized @Nullable Footer cached(Entry file) {
    Footer footer = footers.get(file.location());
    return footer != null && footer.file().equals(file) ? footer : null;
  }

  private synchronized void keep(Footer footer, long limit) {
    Footer replaced = footers.put(footer.file().location(), footer);
    heapBytes += footer.heapBytes() - (replaced == null ? 0 : replaced.heapBytes());
    while (heapBytes > limit) {
      heapBytes -= footers.pollFirstEntry().getValue().heapBytes();
    }
  }
}
