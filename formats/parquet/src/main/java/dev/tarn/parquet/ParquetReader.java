package dev.tarn.parquet;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.memory.MemoryPool;
import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.parquet.metadata.ColumnSummary;
import dev.tarn.parquet.metadata.Footer;
import dev.tarn.parquet.metadata.FooterCache;
import dev.tarn.parquet.metadata.Node;
import dev.tarn.storage.Entry;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Reads Parquet files for any table format. Any thread may call it. */
public final class ParquetReader {
  private static final int FILES_SAMPLED = 16;

  private final Storage storage;
  private final FooterCache footers;

  public ParquetReader(Storage storage) {
    this.storage = storage;
    footers = new FooterCache(storage);
  }

  /**
   * Scans files as one table. It applies every filter exactly, and opens no file that a filter
   * excludes.
   *
   * @param columns all of the table's columns, which the request and the files refer to by index
   */
  public Scan scan(
      List<TableColumn> columns,
      List<? extends DataFile> files,
      ScanRequest request,
      MemoryPool pool) {
    ScanPlan plan = new ScanPlan(storage, footers, pool, columns, files, request);
    return !files.isEmpty() && files.stream().allMatch(file -> file.file().isRemote())
        ? new RemoteScan(plan)
        : new ParquetScan(plan);
  }

  /** Reads some columns of all rows of one file, such as a checkpoint or a delete file. */
  public BatchStream open(Entry file, List<TableColumn> columns, MemoryPool pool) {
    // Nothing is allocated here before the first batch, so a failure leaves nothing to free.
    Allocator memory = pool.newAllocator("Reading '" + file.location() + "'");
    List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
    ScanRequest request =
        new ScanRequest(all, List.of(), Long.MAX_VALUE, new BatchStream.Context(memory));
    return new BatchStream(scan(columns, List.<DataFile>of(() -> file), request, pool), memory);
  }

  /** The columns that a file has, with their ids. */
  public List<TableColumn> fields(Entry file, MemoryPool pool) {
    return footers.get(file, pool).fields().stream().map(TableColumn::of).toList();
  }

  /** The footers of some files, in their order. */
  public List<Footer> footers(List<Entry> files, MemoryPool pool) {
    return footers.getAll(files, pool);
  }

  /**
   * Estimates for one column of a table of {@code rows} rows, from the footers of a few of its
   * files.
   */
  public ColumnStatistics statistics(
      List<TableColumn> columns,
      int column,
      List<? extends DataFile> files,
      double rows,
      MemoryPool pool) {
    TableColumn wanted = columns.get(column);
    int count = Math.min(files.size(), FILES_SAMPLED);
    if (count == 0 || wanted.type().isNested() || wanted == TableColumn.POSITION) {
      return ColumnStatistics.UNKNOWN;
    }
    ColumnSummary summary = ColumnSummary.EMPTY;
    List<DataFile> sample =
        LongStream.range(0, count)
            .<DataFile>mapToObj(
                i -> files.get((int) (i * (files.size() - 1) / Math.max(count - 1, 1))))
            .toList();
    List<Footer> sampled =
        Storage.mapNear(
            sample.getFirst().file().location(), sample, file -> footers.get(file.file(), pool));
    for (int i = 0; i < count; i++) {
      DataFile file = sample.get(i);
      Footer footer = sampled.get(i);
      Node node = wanted.findIn(footer.index());
      if (node == null || file.constants().containsKey(column)) {
        Object value =
            file.constants().containsKey(column)
                ? file.constants().get(column)
                : wanted.defaultValue();
        summary = summary.plus(ColumnSummary.ofConstant(value, footer.rowCount()));
      } else if (node instanceof Node.Leaf leaf) {
        summary =
            summary.plus(
                ColumnSummary.of(footer, leaf, storage, pool).as(leaf.type(), wanted.type()));
      }
    }
    return summary.estimate(rows);
  }
}
