package dev.tarn.paimon;

import dev.tarn.lake.TableFiles;
import dev.tarn.storage.Entry;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.KeyValueFileStore;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.mergetree.compact.IntervalPartition;
import org.apache.paimon.options.MemorySize;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;

/**
 * Estimates the heap that Paimon's reader takes for a split. It holds one row group or stripe of
 * each file that it has open, and a merge opens a file of each sorted run.
 */
record ReaderHeap(TableFiles access, FileStoreTable table) {
  private static final long PER_FILE = 256 << 10;
  private static final long USUAL_BLOCK = 128 << 20;

  /** For a smaller file, the footer is not worth reading. */
  private static final long SMALL_FILE = 2 << 20;

  /** Going by the sizes of the files, as if all columns were read. */
  long atMost(Split split) {
    return split instanceof DataSplit data ? of(data, this::block) : PER_FILE;
  }

  /** Going by the footers of large Parquet files. */
  long forColumns(Split split, Set<String> columns) {
    return split instanceof DataSplit data
        ? of(
            data,
            file -> {
              if (file.fileSize() < SMALL_FILE || !file.fileName().endsWith(".parquet")) {
                return block(file);
              }
              Entry entry =
                  access
                      .folder()
                      .file(file.externalPath().orElse(data.bucketPath() + "/" + file.fileName()));
              // Keys and sequence numbers are in columns of Paimon's own.
              return access
                  .reader()
                  .footer(entry, access.pool())
                  .largestGroupBytes(name -> name.startsWith("_") || columns.contains(name));
            })
        : PER_FILE;
  }

  private long block(DataFileMeta file) {
    MemorySize size = table.coreOptions().toConfiguration().get(CoreOptions.FILE_BLOCK_SIZE);
    return Math.min(file.fileSize(), size == null ? USUAL_BLOCK : size.getBytes());
  }

  private long of(DataSplit split, ToLongFunction<DataFileMeta> held) {
    if (split.rawConvertible() || !(table.store() instanceof KeyValueFileStore keyed)) {
      return largest(split.dataFiles(), held);
    }
    return new IntervalPartition(split.dataFiles(), keyed.newKeyComparator())
        .partition().stream()
            .mapToLong(runs -> runs.stream().mapToLong(run -> largest(run.files(), held)).sum())
            .max()
            .orElse(0);
  }

  private static long largest(List<DataFileMeta> files, ToLongFunction<DataFileMeta> held) {
    return PER_FILE + files.stream().mapToLong(held).max().orElse(0);
  }
}
