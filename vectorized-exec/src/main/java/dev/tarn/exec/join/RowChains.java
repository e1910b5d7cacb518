package dev.tarn.exec.join;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;

/**
 * Linked lists of the build rows that share a key. A link is a position plus one, so that zero ends
 * a chain.
 */
final class RowChains {
  private final MemorySegment links;
  private boolean used;

  RowChains(int rows, Allocator memory) {
    links = memory.allocate((long) rows * Integer.BYTES);
  }

  /**
   * Sets the link to the row that follows a row. It must be called for every indexed row. Threads
   * may set different rows at once.
   */
  void link(int position, int link) {
    Slots.setInt(links, position, link);
    if (link != 0 && !used) {
      used = true;
    }
  }

  /**
   * Moves each pair to the next build row of its chain, and drops the pairs whose chain has ended.
   */
  void advance(RowPairs pairs) {
    pairs.count = used ? follow(links, pairs.probe, pairs.build, pairs.count) : 0;
  }

  private static int follow(MemorySegment links, int[] probe, int[] build, int count) {
    for (int i = 0; i < count; i++) {
      build[i] = Slots.getInt(links, build[i]) - 1;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int next = build[i];
      probe[kept] = probe[i];
      build[kept] = next;
      kept += ~next >>> 31;
    }
    return kept;
  }
}
