package dev.tarn.parquet;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.memory.MemoryPool;
import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.parquet.metadata.Bounds;
import dev.tarn.parquet.metadata.ColumnSummary;
import dev.tarn.parquet.metadata.Footer;
import dev.tarn.parquet.metadata.FooterCache;
import dev.tarn.parquet.metadata.Node;
import dev.tarn.parquet.metadata.RowGroup;
import dev.tarn.storage.Entry;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads Parquet files for any table format. Any thread may call it. */
public final class ParquetReader {
  /** How many footers estimates are taken from. */
  public static final int FILES_SAMPLED = 16;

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

  /** A column's {@link dev.tarn.api.table.Table#magnitude}, from the footers of all these files. */
  public double magnitude(
      List<TableColumn> columns, int column, List<? extends DataFile> files, MemoryPool pool) {
    TableColumn wanted = columns.get(column);
    if (wanted == TableColumn.POSITION) {
      return Double.POSITIVE_INFINITY;
    }
    List<Footer> all = footers(files.stream().map(DataFile::file).toList(), pool);
    double most = 0;
    for (int i = 0; i < files.size(); i++) {
      Map<Integer, @Nullable Object> constants = files.get(i).constants();
      Node node = wanted.findIn(all.get(i).index());
      if (node == null || constants.containsKey(column)) {
        most =
            Math.max(
                most,
                Bounds.of(
                        constants.containsKey(column)
                            ? constants.get(column)
                            : wanted.defaultValue())
                    .magnitude());
      } else if (node instanceof Node.Leaf leaf) {
        for (RowGroup group : all.get(i).rowGroups()) {
          most = Math.max(most, group.chunk(leaf).bounds().magnitude());
        }
      } else {
        return Double.POSITIVE_INFINITY;
      }
    }
    return most;
  }
}
