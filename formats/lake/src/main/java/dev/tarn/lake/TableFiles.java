package dev.tarn.lake;

import dev.tarn.api.memory.EngineMemory;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.parquet.BatchStream;
import dev.tarn.parquet.DataFile;
import dev.tarn.parquet.ParquetReader;
import dev.tarn.parquet.TableColumn;
import java.util.List;

/** Reads the Parquet files of one table, for one engine. */
public record TableFiles(TableFolder folder, ParquetReader reader, EngineMemory pool) {
  public Scan scan(List<TableColumn> columns, List<DataFile> files, ScanRequest request) {
    return reader.scan(columns, files, request, pool);
  }

  /** All rows of a delete file or a checkpoint. */
  public BatchStream open(String path, List<TableColumn> columns) {
    return reader.open(folder.file(path), columns, pool);
  }
}
