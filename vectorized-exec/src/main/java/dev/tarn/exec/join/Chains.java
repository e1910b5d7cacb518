package dev.tarn.exec.join;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import java.lang.foreign.MemorySegment;

/**
 * Links the build rows that share a key. A link is a position plus one, so that zero ends a chain.
 */
final class Chains {
  private final MemorySegment links;
  private boolean used;

  Chains(int rows, Allocator memory) {
    links = memory.allocate((long) rows * Integer.BYTES);
  }

  /**
   * Sets what follows a row. Every indexed row needs this, and threads may set different rows at
   * once.
   */
  void link(int position, int link) {
    Slots.setInt(links, position, link);
    if (link != 0 && !used) {
      used = true;
    }
  }

  /** Moves each pair along its chain, and drops it at the end. */
  void advance(Pairs pairs) {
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
