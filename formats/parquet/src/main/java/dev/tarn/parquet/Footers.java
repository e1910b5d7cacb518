package dev.tarn.parquet;

import dev.tarn.api.TarnException;
import dev.tarn.api.memory.EngineMemory;
import dev.tarn.parquet.metadata.Footer;
import dev.tarn.parquet.metadata.FooterCache;
import dev.tarn.storage.Entry;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.function.Consumer;

/** Goes through the footers of many files, and holds only a few at a time. */
final class Footers {
  private static final int MOST_AT_ONCE = 1024;

  /** What is assumed until a footer is known: that a file is nearly all footer. */
  private static final long HEAP_PER_FILE_BYTE = 4;

  private Footers() {}

  /**
   * Gives the footers in the order of their files. Each round of reads tells how large the next may
   * be.
   */
  static void forEach(
      FooterCache cache, List<Entry> files, EngineMemory pool, Consumer<Footer> action) {
    long allowance = Storage.metadataAllowance(pool);
    long heapBytes = HEAP_PER_FILE_BYTE;
    long fileBytes = 1;
    for (int start = 0, end; start < files.size(); start = end) {
      TarnException.throwIfInterrupted();
      double expected = 0;
      for (end = start; end < files.size() && end - start < MOST_AT_ONCE; end++) {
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
