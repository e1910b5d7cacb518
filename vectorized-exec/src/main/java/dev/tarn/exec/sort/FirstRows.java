package dev.tarn.exec.sort;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.exec.row.RowRun;
import dev.tarn.exec.row.RowTable;
import dev.tarn.exec.row.Workers;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Worker;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * One worker's candidates for the first rows of each group.
 *
 * <p>Rows that pass the {@link TopNThreshold} pile up. When the pile has doubled it is sorted and
 * cut back, which tightens the bounds. So a limit of any size costs no more than a few sorts of the
 * input. A pile that does not fit even so becomes a run of an {@link ExternalSort}.
 */
final class FirstRows implements BatchConsumer {
  private static final int SMALLEST_PILE = 1024;

  /** A cut that leaves most rows is not tried again until the pile is this many times as large. */
  private static final int GROWTH_AFTER_POOR_CUT = 16;

  private final SortLayout layout;
  private final List<Type> types;
  private final long limit;
  private final RankKind kind;
  private final TopNThreshold bounds;
  private final WorkerCandidates piles;
  private final Worker worker;
  private final Workers self;
  private final Allocator memory;
  private final UnaryOperator<Batch> encoder;
  private final ColumnBuffer[] buffers;
  private int[] selected = {};
  private Allocator pileMemory;
  private BatchStore pile;
  private long cutAt;

  FirstRows(WorkerCandidates piles, TopNThreshold bounds, Worker worker, Allocator memory) {
    this.piles = piles;
    layout = piles.layout;
    limit = piles.limit;
    kind = piles.kind;
    this.bounds = bounds;
    this.worker = worker;
    this.memory = memory;
    types = layout.types();
    self = Workers.caller(worker::checkCancelled);
    encoder = layout.newEncoder(memory);
    buffers = ColumnBuffer.array(memory, types.size());
    pileMemory = piles.memory.child();
    pile = new BatchStore(types, Batch.MAX_ROWS, pileMemory);
    cutAt = (2 * Math.min(limit, Integer.MAX_VALUE)) + SMALLEST_PILE;
  }

  RowRun rows() {
    return RowRun.of(pile);
  }

  @Override
  public boolean push(Batch input) {
    Batch batch = encoder.apply(input);
    reserve(batch.size());
    int count = bounds.select(batch, selected);
    if (count > 0) {
      pile.append(count == batch.size() ? batch : gather(Arrays.asList(batch.columns()), count));
    }
    if (pile.rowCount() > 0 && !fits(1)) {
      cut();
      if (!fits(2)) {
        spill(worker);
      }
    } else if (pile.rowCount() >= cutAt) {
      cut();
    }
    return true;
  }

  private boolean fits(int times) {
    return piles.fits(times * piles.external.bytesToSort(pileMemory.used(), pile.rowCount()));
  }

  void spill(Worker sorter) {
    piles.external.add(new TreeMap<>(Map.of(0L, RowRun.of(pile))), pileMemory, sorter);
    pileMemory = piles.memory.child();
    pile = new BatchStore(types, Batch.MAX_ROWS, pileMemory);
  }

  private void cut() {
    try (Allocator scratch = pileMemory) {
      RowTable table = RowTable.concatenate(types, List.of(RowRun.of(pile)), self, scratch);
      RowOrder order = RowOrder.of(table, layout.keys(), layout.groupKeys(), self, scratch);
      pileMemory = piles.memory.child();
      pile = new BatchStore(types, Batch.MAX_ROWS, pileMemory);
      keepFirst(table, order, scratch.allocate((long) table.size() * Integer.BYTES));
      boolean poor = pile.rowCount() > table.size() * 0.6;
      cutAt = (pile.rowCount() * (poor ? GROWTH_AFTER_POOR_CUT : 2)) + SMALLEST_PILE;
    }
  }

  private void keepFirst(RowTable table, RowOrder order, MemorySegment lastRows) {
    reserve(Math.min(table.size(), Batch.MAX_ROWS));
    int fullGroups = 0;
    int count = 0;
    // The rank that a row with a new value would have at the current position.
    long nextRank = 1;
    boolean keep = true;
    for (int position = 0; position < table.size(); position++) {
      memory.checkCancelledAt(position);
      byte boundary = order.boundary(position);
      nextRank = boundary == RowOrder.NEW_GROUP ? 1 : nextRank;
      if (boundary != RowOrder.TIE || kind == RankKind.ROW_NUMBER) {
        keep = nextRank <= limit;
      }
      if ((boundary != RowOrder.TIE || kind != RankKind.DENSE_RANK) && nextRank++ == limit) {
        Slots.setInt(lastRows, fullGroups++, order.row(position));
      }
      if (keep) {
        selected[count++] = order.row(position);
      }
      if (count == selected.length) {
        pile.append(gather(table.columns(), count));
        count = 0;
      }
    }
    pile.append(gather(table.columns(), count));
    bounds.tighten(table, lastRows, fullGroups);
  }

  private void reserve(int rows) {
    if (selected.length < rows) {
      selected = new int[rows];
    }
  }

  private Batch gather(List<Column> source, int count) {
    Column[] columns = new Column[buffers.length];
    Arrays.setAll(columns, i -> buffers[i].gather(source.get(i), selected, count));
    return new Batch(count, columns);
  }
}
