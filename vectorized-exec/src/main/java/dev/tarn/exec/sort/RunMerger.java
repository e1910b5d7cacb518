package dev.tarn.exec.sort;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.exec.row.RangeSource;
import dev.tarn.exec.row.RowRun;
import dev.tarn.exec.row.RowTable;
import dev.tarn.exec.row.TableReader;
import dev.tarn.exec.row.Workers;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.PerWorker;
import dev.tarn.exec.spill.BlockList;
import dev.tarn.exec.spill.BlockReader;
import dev.tarn.runtime.memory.MemoryAccount;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Merges sorted runs, one slice of the output at a time. A fence is the last key of a block of a
 * run. The fences of all runs are sorted, and every {@code sliceBlocks}-th of them ends a slice.
 * All workers read a slice's rows from the runs, and sort them with the normal in-memory sort. Rows
 * that tie keep the order of their runs, so a slice may end even between equal keys.
 */
final class RunMerger {
  private final List<SortedRun> runs;
  private final SortLayout layout;
  private final int sliceBlocks;
  private final OperatorContext context;
  private final Workers workers;
  private final Cursor[] cursors;
  private final int[] firstFences;
  private final RowTable fences;
  private final RowOrder fenceOrder;
  private final PerWorker<BlockReader> readers;

  /** How many of the sorted fences the slices so far have covered. */
  private int passed;

  /** How far a run has been read. */
  private static final class Cursor {
    int block;
    int row;

    /** The blocks before this one end at or before the current slice's last fence. */
    int endBlock;
  }

  private record Slice(RowTable table, RowOrder order) {}

  /** The last key of the layout only breaks ties. Rows that differ only in that key are peers. */
  RunMerger(List<SortedRun> runs, SortLayout layout, int sliceBlocks, OperatorContext context) {
    this.runs = runs;
    this.layout = layout;
    this.sliceBlocks = sliceBlocks;
    this.context = context;
    workers = Workers.all(context);
    cursors = new Cursor[runs.size()];
    Arrays.setAll(cursors, _ -> new Cursor());
    firstFences = new int[runs.size() + 1];
    for (int run = 0; run < runs.size(); run++) {
      firstFences[run + 1] = firstFences[run] + runs.get(run).blocks().blockCount();
    }
    int keys = layout.keys().size();
    MemoryAccount memory = context.memory().pageable();
    fences =
        new RowTable(
            firstFences[runs.size()],
            IntStream.range(0, keys).mapToObj(key -> joinFences(key, memory)).toList());
    fenceOrder =
        RowOrder.of(
            fences,
            IntStream.range(0, keys).mapToObj(key -> layout.keys().get(key).on(key)).toList(),
            layout.groupKeys(),
            workers,
            memory);
    memory.settle();
    readers =
        new PerWorker<>(workers.count(), _ -> new BlockReader(layout.types(), context.memory()));
  }

  void copyTo(SortedRun.Writer writer) {
    while (passed < fences.size()) {
      try (MemoryAccount memory = context.memory().pageable()) {
        Slice slice = read(sliceEnd(), false, memory);
        writer.add(slice.table, slice.order, workers);
      }
    }
  }

  /**
   * Passes the merged rows to the reader in parts. With {@code wholeGroups} no group is split, and
   * one that is larger than a slice goes to paged memory.
   */
  void forEachPart(boolean wholeGroups, SortedRows.Reader reader) {
    for (boolean wanted = true; wanted && passed < fences.size(); ) {
      try (MemoryAccount memory = context.memory().pageable()) {
        int end = wholeGroups ? groupEnd() : sliceEnd();
        SortedRows rows =
            end > sliceEnd()
                ? readLargeGroup(end, memory)
                : arrange(
                    wholeGroups ? findPeers(read(end, true, memory)) : read(end, false, memory),
                    memory);
        memory.settle();
        wanted = reader.read(rows, context.with(memory));
      }
    }
  }

  private int sliceEnd() {
    return (int) Math.min(fences.size(), (long) passed + sliceBlocks);
  }

  /**
   * Finds the end of the last whole group in the next slice. If no group ends there, finds the
   * first end of a group after it.
   */
  private int groupEnd() {
    int end = sliceEnd();
    while (end > passed && !endsGroup(end)) {
      end--;
    }
    if (end == passed) {
      do {
        end++;
      } while (!endsGroup(end));
    }
    return end;
  }

  private boolean endsGroup(int end) {
    return end == fences.size() || fenceOrder.boundary(end) == RowOrder.NEW_GROUP;
  }

  /**
   * Reads a group that is larger than a slice. It sorts one slice at a time, so that the paged
   * memory is only accessed sequentially.
   */
  private SortedRows readLargeGroup(int end, MemoryAccount memory) {
    List<Type> types = layout.types().subList(0, layout.payloadSize());
    MemoryAccount paged = memory.paged();
    BatchStore store = new BatchStore(types, Batch.MAX_ROWS, paged);
    MemorySegment boundaries = MemorySegment.NULL;
    for (boolean first = true; passed < end; first = false) {
      try (MemoryAccount own = memory.pageable()) {
        int lastFence = first ? -1 : fenceOrder.row(passed - 1);
        int cut = Math.min(end, sliceEnd());
        Slice slice = findPeers(read(cut, cut == end, own));
        if (!first) {
          slice.order.setBoundary(0, boundaryAfter(lastFence, slice));
        }
        int size = slice.table.size();
        boundaries = paged.ensure(boundaries, store.rowCount() + size, store.rowCount());
        MemorySegment.copy(slice.order.boundaries(), 0, boundaries, store.rowCount(), size);
        TableReader rows = new TableReader(arrange(slice, own).table(), types, own);
        RangeSource.push(
            rows,
            0,
            size,
            Batch.MAX_ROWS,
            batch -> {
              workers.checkCancelled();
              store.append(batch);
              return true;
            });
      }
    }
    return new SortedRows(
        RowTable.concatenate(types, List.of(RowRun.of(store)), workers, paged), boundaries);
  }

  /** Removes the boundaries that only the last key has made. */
  private Slice findPeers(Slice slice) {
    List<SortKey> keys = layout.keys().subList(layout.groupKeys(), layout.keys().size() - 1);
    RowOrder order = slice.order;
    workers.forBlocks(
        slice.table.size(),
        (_, from, to) -> {
          for (int position = from; position < to; position++) {
            if (order.boundary(position) == RowOrder.NEW_VALUE
                && tie(slice.table, order.row(position - 1), order.row(position), keys)) {
              order.setBoundary(position, RowOrder.TIE);
            }
          }
        });
    return slice;
  }

  private static boolean tie(RowTable table, int row, int other, List<SortKey> keys) {
    for (int i = 0; i < keys.size(); i++) {
      Column column = table.column(keys.get(i).column());
      if (KeyComparer.compare(column, row, column, other, keys.get(i)) != 0) {
        return false;
      }
    }
    return true;
  }

  private byte boundaryAfter(int fence, Slice slice) {
    for (int key = 0; key < layout.keys().size() - 1; key++) {
      if (compare(slice.table.columns(), slice.order.row(0), fence, key) != 0) {
        return key < layout.groupKeys() ? RowOrder.NEW_GROUP : RowOrder.NEW_VALUE;
      }
    }
    return RowOrder.TIE;
  }

  private SortedRows arrange(Slice slice, MemoryAccount memory) {
    return SortedRows.arrange(
        slice.table, slice.order, slice.table.size(), layout, workers, memory);
  }

  /**
   * Reads and sorts the next rows, up to the fence before {@code end}. With {@code byGroup} it
   * reads to the end of that fence's group.
   */
  private Slice read(int end, boolean byGroup, MemoryAccount memory) {
    for (; passed < end; passed++) {
      cursors[runOf(fenceOrder.row(passed))].endBlock++;
    }
    int fence = fenceOrder.row(end - 1);
    List<Type> types = layout.types();
    PerWorker<BatchStore> stores =
        new PerWorker<>(workers.count(), _ -> new BatchStore(types, Batch.MAX_ROWS, memory));
    RowRun[] pieces = new RowRun[runs.size()];
    workers.run(
        runs.size(),
        (worker, run) -> {
          BatchStore store = stores.get(worker);
          long from = store.rowCount();
          readRun(run, fence, byGroup, readers.get(worker), store);
          pieces[run] = new RowRun(store, from, store.rowCount());
        });
    RowTable table = RowTable.concatenate(types, List.of(pieces), workers, memory);
    return new Slice(table, RowOrder.of(table, layout.keys(), layout.groupKeys(), workers, memory));
  }

  private void readRun(int run, int fence, boolean byGroup, BlockReader reader, BatchStore store) {
    Cursor cursor = cursors[run];
    BlockList blocks = runs.get(run).blocks();
    for (; cursor.block < cursor.endBlock; cursor.block++) {
      workers.checkCancelled();
      Batch batch = reader.read(blocks, cursor.block);
      store.append(batch, cursor.row, batch.size());
      cursor.row = 0;
    }
    if (cursor.block < blocks.blockCount() && (byGroup || run != runOf(fence))) {
      Batch batch = reader.read(blocks, cursor.block);
      int keys = byGroup ? layout.groupKeys() : layout.keys().size();
      int end = firstBeyond(batch, cursor.row, fence, keys, byGroup || run < runOf(fence));
      store.append(batch, cursor.row, end);
      cursor.row = end;
    }
  }

  /** The first row of a block that lies beyond a fence by the first {@code keys}. */
  private int firstBeyond(Batch block, int from, int fence, int keys, boolean tiesAreBefore) {
    List<Column> columns = Arrays.asList(block.columns());
    int low = from;
    int high = block.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = 0;
      for (int key = 0; key < keys && order == 0; key++) {
        order = compare(columns, middle, fence, key);
      }
      if (order < 0 || (order == 0 && tiesAreBefore)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private int compare(List<Column> columns, int row, int fence, int key) {
    SortKey order = layout.keys().get(key);
    return KeyComparer.compare(columns.get(order.column()), row, fences.column(key), fence, order);
  }

  private int runOf(int fence) {
    int found = Arrays.binarySearch(firstFences, fence);
    return found >= 0 ? found : -found - 2;
  }

  private Column joinFences(int key, MemoryAccount memory) {
    ColumnBuilder all = new ColumnBuilder(runs.getFirst().fences().get(key).type(), memory);
    runs.forEach(run -> all.appendAll(run.fences().get(key)));
    return all.build();
  }
}
