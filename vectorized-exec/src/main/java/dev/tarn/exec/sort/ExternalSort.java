package dev.tarn.exec.sort;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.row.RowRun;
import dev.tarn.exec.row.RowTable;
import dev.tarn.exec.row.Workers;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.PerWorker;
import dev.tarn.exec.runtime.Worker;
import dev.tarn.exec.spill.BlockWriter;
import dev.tarn.runtime.memory.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * Sorts rows that do not fit in memory, by writing sorted runs to temporary files and merging them.
 * Each row gets the position of its morsel as a last sort key, so that ties come out in the same
 * order as in memory.
 */
final class ExternalSort {
  /** The bytes for each row in a {@link RowOrder} and in the radix sort's two arrays of entries. */
  private static final long SORT_BYTES = Integer.BYTES + 1 + (2 * SortEntries.BYTES);

  /**
   * Each slice of a merge reads one block of every run that the next slice reads again, so a run
   * should have many blocks.
   */
  private static final int BLOCKS_PER_RUN = 512;

  private static final int MIN_BLOCK_ROWS = 128;
  private static final int MIN_BLOCKS_IN_MEMORY = 12;
  private static final long MAX_ROWS = 1 << 29;

  private final SortLayout layout;
  private final SortLayout spilled;
  private final long extraBytes;
  private final OperatorContext context;
  private final PerWorker<BlockWriter> files;
  private MemoryAccount memory;
  private List<SortedRun> runs = new ArrayList<>();

  /** {@code extraBytes} is the memory that the reader of the sorted rows needs for each row. */
  ExternalSort(SortLayout layout, long extraBytes, OperatorContext context) {
    this.layout = layout;
    spilled = layout.withMorsels();
    this.extraBytes = extraBytes;
    this.context = context;
    memory = context.memory().child();
    files = new PerWorker<>(context.threads(), _ -> new BlockWriter(memory));
  }

  /** The most memory that sorting stored rows takes, with the rows themselves. */
  long bytesToSort(long storedBytes, long rows) {
    return rows > MAX_ROWS
        ? Long.MAX_VALUE / 4
        : storedBytes + Math.max(storedBytes, rows * Math.max(SORT_BYTES, extraBytes));
  }

  synchronized boolean isEmpty() {
    return runs.isEmpty();
  }

  /**
   * Sorts a worker's rows into a run, and then closes their memory. The map's keys are the
   * positions of the rows' morsels.
   */
  void add(SortedMap<Long, RowRun> morsels, Allocator storeMemory, Worker worker) {
    try (storeMemory) {
      if (morsels.values().stream().anyMatch(rows -> rows.to() > rows.from())) {
        long bytes = storeMemory.used();
        Workers self = Workers.caller(worker::checkCancelled);
        RowTable table =
            RowTable.concatenate(layout.types(), List.copyOf(morsels.values()), self, storeMemory);
        int blockRows =
            Math.min(context.batchSize(), Math.max(MIN_BLOCK_ROWS, table.size() / BLOCKS_PER_RUN));
        SortedRun.Writer writer =
            new SortedRun.Writer(spilled, files.get(worker.index()), blockRows, memory);
        RowOrder order = RowOrder.of(table, layout.keys(), 0, self, storeMemory);
        writer.add(withPositions(table, morsels, storeMemory), order, self);
        SortedRun run = writer.finish(bytes + ((long) table.size() * Long.BYTES));
        synchronized (this) {
          runs.add(run);
        }
      }
    }
  }

  /**
   * Passes all rows to the reader in order, in parts that fit in memory. With {@code wholeGroups}
   * no group is split, so a part may be larger.
   */
  void merge(boolean wholeGroups, SortedRows.Reader reader) {
    while (runs.size() > blocksInMemory() / 3) {
      mergeRuns(blocksInMemory() / 3);
    }
    try (MemoryAccount own = context.memory().child()) {
      new RunMerger(runs, spilled, blocksInMemory() * 2 / 3, context.with(own))
          .forEachPart(wholeGroups, reader);
    }
  }

  private static RowTable withPositions(
      RowTable table, SortedMap<Long, RowRun> morsels, Allocator memory) {
    Column positions =
        RowTable.allocate(
            ScalarType.BIGINT, Layout.LONG, table.size(), false, Column.NO_BUFFERS, memory);
    long row = 0;
    for (Map.Entry<Long, RowRun> morsel : morsels.entrySet()) {
      long position = morsel.getKey();
      for (long end = row + morsel.getValue().to() - morsel.getValue().from(); row < end; row++) {
        Slots.setLong(positions.values(), row, position);
      }
    }
    return new RowTable(
        table.size(), Stream.concat(table.columns().stream(), Stream.of(positions)).toList());
  }

  /**
   * Merges every {@code fanIn} consecutive runs into one. This is repeated until memory can hold a
   * block of each run.
   */
  private void mergeRuns(int fanIn) {
    int sliceBlocks = blocksInMemory() * 2 / 3;
    MemoryAccount next = context.memory().child();
    BlockWriter file = new BlockWriter(next);
    List<SortedRun> merged = new ArrayList<>();
    for (int first = 0; first < runs.size(); first += fanIn) {
      List<SortedRun> some = runs.subList(first, Math.min(runs.size(), first + fanIn));
      int blockRows = some.stream().mapToInt(run -> run.blocks().size(0)).max().orElseThrow();
      SortedRun.Writer writer = new SortedRun.Writer(spilled, file, blockRows, next);
      try (MemoryAccount own = context.memory().child()) {
        new RunMerger(some, spilled, sliceBlocks, context.with(own)).copyTo(writer);
      }
      merged.add(writer.finish(some.stream().mapToLong(SortedRun::bytes).sum()));
    }
    memory.close();
    memory = next;
    runs = merged;
  }

  private int blocksInMemory() {
    double bytes = runs.stream().mapToLong(SortedRun::bytes).sum();
    double rows = runs.stream().mapToLong(run -> run.blocks().rowCount()).sum();
    int blockRows = runs.stream().mapToInt(run -> run.blocks().size(0)).max().orElseThrow();
    long blockBytes = bytesToSort((long) (bytes / rows * blockRows), blockRows);
    return Math.clamp(
        context.memory().allowance() / blockBytes,
        MIN_BLOCKS_IN_MEMORY,
        (int) Math.min(1 << 20, MAX_ROWS / blockRows));
  }
}
