package dev.tarn.parquet;

import dev.tarn.api.TarnException;
import dev.tarn.api.memory.EngineMemory;
import dev.tarn.parquet.metadata.Footer;
import dev.tarn.parquet.metadata.FooterCache;
import dev.tarn.storage.Entry;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.function.Consumer;

/** Iterates over the footers of many files, and keeps only a few in memory at a time. */
final class Footers {
  private static final int MAX_BATCH_FILES = 1024;

  /**
   * The heap assumed for each byte of a file until a footer has been read. It allows for a file
   * that is nearly all footer.
   */
  private static final long HEAP_PER_FILE_BYTE = 4;

  private Footers() {}

  /**
   * Passes the footers to an action, in the order of their files. They are read in batches, and the
   * largest footer of one batch determines the size of the next.
   */
  static void forEach(
      FooterCache cache, List<Entry> files, EngineMemory pool, Consumer<Footer> action) {
    long allowance = Storage.metadataAllowance(pool);
    long heapBytes = HEAP_PER_FILE_BYTE;
    long fileBytes = 1;
    for (int start = 0, end; start < files.size(); start = end) {
      TarnException.throwIfInterrupted();
      double expected = 0;
      for (end = start; end < files.size() && end - start < MAX_BATCH_FILES; end++) {
        expected += heapBytes * Math.max(1, (double) files.get(end).size() / fileBytes);
        if (end > start && expected > allowance) {
          break;
        }
      }
      heapBytes = 0;
      for (Footer footer : cache.getAll(files.subList(start, end), pool)) {
        if (footer.heapBytes() > heapBytes) {
          heapBytes = footer.heapBytes();
          fileBytes = footer.file().size();
        }
        action.accept(footer);
      }
    }
  }
}
