package dev.tarn.exec.aggregate;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.aggregate.SortedRuns.Chunk;
import dev.tarn.exec.hash.LookupArrays;
import dev.tarn.exec.runtime.PerWorker;
import dev.tarn.exec.runtime.Worker;
import dev.tarn.runtime.column.ColumnBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * The groups of all workers' {@link SortedRuns}, if the key ranges of their chunks share at most a
 * first or last key.
 */
final class SortedGroups implements Groups {
  private static final int CHUNKS_PER_PART = 16;

  private final Type keyType;
  private final List<Chunk> chunks = new ArrayList<>();
  private final PerWorker<ColumnBuffer> keys;

  SortedGroups(Type keyType, int threads, Allocator memory) {
    this.keyType = keyType;
    keys = new PerWorker<>(threads, _ -> new ColumnBuffer(memory));
  }

  /**
   * Takes the chunks of all workers. If their key ranges overlap, it changes nothing and returns
   * false.
   */
  boolean join(List<Chunk> all, StateUpdater updater) {
    List<Chunk> sorted = new ArrayList<>(all);
    sorted.sort(Comparator.comparingLong(Chunk::firstKey).thenComparingLong(Chunk::lastKey));
    for (int i = 1; i < sorted.size(); i++) {
      if (sorted.get(i).firstKey() < sorted.get(i - 1).lastKey()) {
        return false;
      }
    }
    sorted.forEach(chunk -> append(chunk, updater));
    return true;
  }

  @Override
  public int partCount() {
    return Math.ceilDiv(chunks.size(), CHUNKS_PER_PART);
  }

  @Override
  public boolean read(Worker worker, int part, Predicate<GroupBatch> consumer) {
    int first = part * CHUNKS_PER_PART;
    for (Chunk chunk : chunks.subList(first, Math.min(chunks.size(), first + CHUNKS_PER_PART))) {
      if (!consumer.test(chunk.read(keyType, keys.get(worker)))) {
        return false;
      }
    }
    return true;
  }

  private void append(Chunk chunk, StateUpdater updater) {
    if (chunks.isEmpty() || chunks.getLast().lastKey() != chunk.firstKey()) {
      chunks.add(chunk);
      return;
    }
    Chunk previous = chunks.getLast();
    int[] last = {previous.size() - 1};
    updater.combine(chunk.states(), LookupArrays.ASCENDING, previous.states(), last, 1);
    if (chunk.size() > 1) {
      chunks.add(chunk.withoutFirst());
    }
  }
}
