package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.aggregate.state.States;
import dev.tarn.exec.hash.GroupTable;
import dev.tarn.exec.hash.RowDecoder;
import dev.tarn.exec.hash.RowLayout;
import dev.tarn.exec.hash.Rows;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.exec.runtime.Worker;
import java.util.function.Predicate;

/**
 * Merges the partial groups of some partitions, and passes the merged groups on. It is for one
 * thread.
 */
final class GroupMerger implements GroupTable.Combiner {
  private final RowLayout keys;
  private final StateHeap strings;
  private final StateUpdater updater;
  private final int batchSize;
  private final GroupTable table;
  private final RowDecoder decoder;

  GroupMerger(
      RowLayout keys,
      StateLayout states,
      StateHeap strings,
      AggregationScratch workerScratch,
      Allocator memory) {
    this.keys = keys;
    this.strings = strings;
    updater = workerScratch.updater(states);
    batchSize = workerScratch.scratch().batchSize();
    table = new GroupTable(keys, states.words(), strings, workerScratch.scratch(), memory);
    decoder = new RowDecoder(keys, memory);
  }

  void clear() {
    table.clear();
  }

  /** Adds the rows from {@code from} to {@code to}, whose keys refer to the heap of strings. */
  void add(Rows rows, int from, int to, Worker worker) {
    for (int first = from; first < to; first += batchSize) {
      table.merge(rows.from(first), Math.min(batchSize, to - first), this);
      worker.checkCancelled();
    }
  }

  /** Hands on all groups, and returns false as soon as the consumer does. */
  boolean push(Predicate<GroupBatch> consumer) {
    for (int first = 0; first < table.size(); first += batchSize) {
      int count = Math.min(batchSize, table.size() - first);
      Rows rows = table.rows().from(first);
      Column[] columns = decoder.decode(rows, count, strings.buffers());
      if (!consumer.test(new GroupBatch(count, columns, states(rows)))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void combine(Rows source, int[] from, Rows target, int[] to, int count) {
    updater.combine(states(source), from, states(target), to, count);
  }

  private States states(Rows rows) {
    return new States(rows.memory(), rows.stride(), keys.words());
  }
}
