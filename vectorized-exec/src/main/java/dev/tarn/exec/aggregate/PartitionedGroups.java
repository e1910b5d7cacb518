package dev.tarn.exec.aggregate;

import static dev.tarn.exec.hash.PartitionedBlock.PARTITIONS;

import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.aggregate.state.States;
import dev.tarn.exec.hash.GroupTable;
import dev.tarn.exec.hash.PartitionedBlock;
import dev.tarn.exec.hash.RowDecoder;
import dev.tarn.exec.hash.RowLayout;
import dev.tarn.exec.hash.Rows;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.exec.runtime.Worker;
import java.util.List;
import java.util.function.Predicate;

/**
 * The groups of flushed blocks. Reading a part merges some neighbouring partitions of all blocks.
 */
final class PartitionedGroups implements Groups {
  /** The most rows in a part that can still be halved: its table should fit the cache. */
  private static final int PART_ROWS = 1 << 15;

  /** Fewer rows than this are not worth waking another worker for. */
  private static final int SERIAL_ROWS = 1 << 10;

  private final RowLayout keys;
  private final StateHeap strings;
  private final List<PartitionedBlock> blocks;
  private final PerWorker<Merger> mergers;
  private final int partCount;

  PartitionedGroups(
      RowLayout keys,
      StateLayout states,
      StateHeap strings,
      List<PartitionedBlock> blocks,
      PerWorker<Workbench> benches,
      int threads,
      Allocator memory) {
    this.keys = keys;
    this.strings = strings;
    this.blocks = blocks;
    mergers = new PerWorker<>(threads, worker -> new Merger(states, benches.get(worker), memory));
    long rows = blocks.stream().mapToLong(block -> block.start(PARTITIONS)).sum();
    long parts = Math.max(Math.ceilDiv(rows, PART_ROWS), rows > SERIAL_ROWS ? 4L * threads : 1);
    partCount = states.isHolistic() ? PARTITIONS : (int) Math.min(parts, PARTITIONS);
  }

  @Override
  public int partCount() {
    return partCount;
  }

  @Override
  public boolean read(Worker worker, int part, Predicate<GroupBatch> consumer) {
    Merger merger = mergers.get(worker);
    merger.merge(part * PARTITIONS / partCount, (part + 1) * PARTITIONS / partCount, worker);
    return merger.push(consumer);
  }

  private final class Merger implements GroupTable.Combiner {

    private final StateUpdater updater;
    private final int batchSize;
    private final GroupTable table;
    private final RowDecoder decoder;

    Merger(StateLayout states, Workbench bench, Allocator memory) {

      updater = bench.updater(states);
      batchSize = bench.scratch().batchSize();
      table = new GroupTable(keys, states.words(), strings, bench.scratch(), memory);
      decoder = new RowDecoder(keys, memory);
    }

    void merge(int firstPartition, int endPartition, Worker worker) {
      table.clear();
      for (PartitionedBlock block : blocks) {
        int end = block.start(endPartition);
        for (int first = block.start(firstPartition); first < end; first += batchSize) {
          table.merge(block.rows().from(first), Math.min(batchSize, end - first), this);
          worker.checkCancelled();
        }
      }
    }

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
}
