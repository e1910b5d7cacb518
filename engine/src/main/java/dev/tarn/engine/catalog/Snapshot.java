package dev.tarn.engine.catalog;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.row.BatchStore;
import dev.tarn.runtime.column.ColumnBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chunks as a table. It is one user of each, until it is closed. Two columns past those that the
 * chunks have are the addresses of rows.
 */
record Snapshot(String description, List<Field> columns, List<Chunk> chunks) implements Table {
  private static final int BATCHES_PER_SPLIT = 16;

  private record Split(int chunk, BatchStore rows, int firstBatch) {}

  @Override
  public double rowCount() {
    return (double) chunks.stream().mapToLong(chunk -> chunk.rows().rowCount()).sum();
  }

  @Override
  public Scan scan(ScanRequest request) {
    List<Split> splits = new ArrayList<>();
    for (int index = 0; index < chunks.size(); index++) {
      Chunk chunk = chunks.get(index);
      for (int first = 0; first < chunk.rows().batchCount(); first += BATCHES_PER_SPLIT) {
        splits.add(new Split(index, chunk.rows(), first));
      }
    }
    return new Scan() {
      @Override
      public int splitCount() {
        return splits.size();
      }

      @Override
      public Reader newReader() {
        return new SplitReader(splits, request);
      }
    };
  }

  void close() {
    chunks.forEach(Chunk::release);
  }

  /** Hands out the stored columns themselves, unless the query wants smaller batches. */
  private static final class SplitReader implements Scan.Reader {
    private final List<Split> splits;
    private final List<Integer> columns;
    private final int batchSize;
    private final ColumnBuffer[] buffers;
    private final ColumnBuilder files;
    private final ColumnBuilder positions;
    private int split;
    private int batch;
    private int row;

    SplitReader(List<Split> splits, ScanRequest request) {
      this.splits = splits;
      columns = request.columns();
      batchSize = request.context().batchSize();
      buffers = ColumnBuffer.array(request.context().memory(), columns.size());
      files = new ColumnBuilder(ScalarType.VARCHAR, request.context().memory());
      positions = new ColumnBuilder(ScalarType.BIGINT, request.context().memory());
    }

    private Column column(Batch stored, int index) {
      if (index < stored.columns().length) {
        return stored.column(index);
      }
      if (index == stored.columns().length) {
        files.clear();
        Values.append(files, String.valueOf(splits.get(split).chunk()));
        return files.build().repeat(stored.size());
      }
      positions.clear();
      for (int i = 0; i < stored.size(); i++) {
        positions.appendLong(MemoryWrite.position(batch, i));
      }
      return positions.build();
    }

    @Override
    public void open(int index) {
      split = index;
      batch = splits.get(index).firstBatch();
      row = 0;
    }

    @Override
    public @Nullable Batch next() {
      Split current = splits.get(split);
      if (batch
          == Math.min(current.firstBatch() + BATCHES_PER_SPLIT, current.rows().batchCount())) {
        return null;
      }
      Batch stored = current.rows().batch(batch);
      int count = Math.min(batchSize, stored.size() - row);
      Column[] read = new Column[columns.size()];
      Arrays.setAll(read, i -> column(stored, columns.get(i)));
      if (count < stored.size()) {
        int[] rows = IntStream.range(row, row + count).toArray();
        Arrays.setAll(read, i -> buffers[i].gather(read[i], rows, count));
      }
      row += count;
      if (row == stored.size()) {
        batch++;
        row = 0;
      }
      return new Batch(count, read);
    }
  }
}
