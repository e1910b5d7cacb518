package dev.tarn.iceberg;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.lake.DeletionVectors;
import dev.tarn.lake.TableFiles;
import dev.tarn.lake.TableFolder;
import dev.tarn.parquet.BatchStream;
import dev.tarn.parquet.TableColumn;
import dev.tarn.storage.Entry;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;

/** Reads delete files for one scan or write. */
record DeleteFiles(TableFiles access, ObjLongConsumer<String> figures, Runnable checkCancelled) {
  TableFolder folder() {
    return access.folder();
  }

  static void requireParquet(TableFolder folder, ContentFile<?> file) {
    if (file.format() != FileFormat.PARQUET) {
      throw new TarnException(
          SqlState.NOT_SUPPORTED,
          "Cannot read '%s': it is in %s, and only Iceberg tables of Parquet files are supported"
              .formatted(folder.resolve(file.location()), file.format()));
    }
  }

  /** Gives the rows of a position or equality delete file. */
  void read(DeleteFile file, List<TableColumn> columns, Consumer<Batch> batches) {
    requireParquet(folder(), file);
    figures.accept("delete files read", 1);
    try (BatchStream stream = access.open(file.location(), columns)) {
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        checkCancelled.run();
        batches.accept(batch);
      }
    }
  }

  /** Gives the positions in a deletion vector, which is read without the Puffin file around it. */
  void readVector(DeleteFile file, LongConsumer positions) {
    figures.accept("deletion vectors read", 1);
    Entry entry = folder().file(file.location());
    folder()
        .reading(
            file.location(),
            () -> {
              DeletionVectors.readFramed(
                  folder().read(entry, file.contentOffset(), file.contentSizeInBytes()),
                  file.recordCount(),
                  positions);
              return file;
            });
  }
}
