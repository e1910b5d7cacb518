package dev.tarn.exec.aggregate;

import static dev.tarn.exec.hash.PartitionedBlock.PARTITIONS;

import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.hash.PartitionedBlock;
import dev.tarn.exec.hash.RowLayout;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.exec.runtime.PerWorker;
import dev.tarn.exec.runtime.Worker;
import java.util.List;
import java.util.function.Predicate;

/**
 * Groups that the workers have flushed to {@link PartitionedBlock}s in memory. Reading a part
 * merges a range of partitions from all blocks.
 */
final class PartitionedGroups implements Groups {
  /** The target number of rows in a part, chosen so that its hash table fits the CPU cache. */
  private static final int PART_ROWS = 1 << 15;

  /** Fewer rows than this are not worth waking another worker for. */
  private static final int SERIAL_ROWS = 1 << 10;

  private final List<PartitionedBlock> blocks;
  private final PerWorker<GroupMerger> mergers;
  private final int partCount;

  PartitionedGroups(
      RowLayout keys,
      StateLayout states,
      StateHeap strings,
      List<PartitionedBlock> blocks,
      PerWorker<AggregationScratch> scratches,
      int threads,
      Allocator memory) {

    this.blocks = blocks;
    mergers =
        new PerWorker<>(
            threads,
            worker -> new GroupMerger(keys, states, strings, scratches.get(worker), memory));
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
    GroupMerger merger = mergers.get(worker);
    merger.clear();
    int first = part * PARTITIONS / partCount;
    int end = (part + 1) * PARTITIONS / partCount;
    for (PartitionedBlock block : blocks) {
      merger.add(block.rows(), block.start(first), block.start(end), worker);
    }
    return merger.push(consumer);
  }
}
