package dev.tarn.exec.aggregate;

import dev.tarn.exec.hash.PartitionedBlock;
import dev.tarn.exec.hash.RowLayout;
import dev.tarn.exec.hash.SpilledGroups;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.exec.runtime.PerWorker;
import dev.tarn.exec.runtime.Worker;
import dev.tarn.runtime.memory.MemoryAccount;
import java.util.List;
import java.util.function.Predicate;

/**
 * Groups that were spilled. Each part is one hash partition of all files. A partition that is too
 * large to merge in memory is read several times, each time for a different subset of its hashes.
 */
record GroupsOnDisk(
    RowLayout keys,
    StateLayout states,
    List<SpilledGroups> files,
    PerWorker<AggregationScratch> scratches,
    int threads,
    MemoryAccount memory)
    implements Groups {
  /** A table takes this many times the size of its rows, while it grows. */
  private static final int TABLE_FACTOR = 4;

  private static final long MIN_TABLE_BYTES = 256 << 10;

  @Override
  public int partCount() {
    return PartitionedBlock.PARTITIONS;
  }

  @Override
  public boolean read(Worker worker, int part, Predicate<GroupBatch> consumer) {
    long bytes = files.stream().mapToLong(file -> file.bytes(part)).sum();
    long room = Math.max(MIN_TABLE_BYTES, memory.allowance() / threads);
    int shares = Math.toIntExact(Math.ceilDiv(TABLE_FACTOR * bytes, room));
    for (int share = 0; share < shares; share++) {
      try (MemoryAccount own = memory.child()) {
        StateHeap strings = new StateHeap(own);
        GroupMerger merger = new GroupMerger(keys, states, strings, scratches.get(worker), own);
        SpilledGroups.Reader reader = new SpilledGroups.Reader(strings, own);
        for (SpilledGroups file : files) {
          reader.read(
              file, part, share, shares, (rows, count) -> merger.add(rows, 0, count, worker));
        }
        if (!merger.push(consumer)) {
          return false;
        }
      }
    }
    return true;
  }
}
