package dev.tarn.parquet.files;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.RowOutput;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.type.Field;
import dev.tarn.parquet.write.ParquetOutput;
import dev.tarn.parquet.write.StoredField;
import dev.tarn.storage.CommitTracker;
import dev.tarn.storage.Entry;
import dev.tarn.storage.NewFile;
import dev.tarn.storage.StagedFolder;
import dev.tarn.storage.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file, which appears at the commit. */
final class FileWrite implements TableWrite {
  private final List<Field> columns;
  private final ParquetOutput output;
  private final CommitTracker tracker;

  FileWrite(
      Storage storage,
      String location,
      List<Field> columns,
      CopyOptions options,
      Allocator memory) {
    this.columns = columns;
    tracker = new CommitTracker(location);
    storage.checkWritable(location);
    StagedFolder.completeAt(storage, location);
    Entry existing = storage.find(location);
    if (location.endsWith("/") || (existing != null && existing.isFolder())) {
      throw CopyOptions.refuse(
          location, "it is a folder, and without partitions the target is one file");
    }
    if (existing != null) {
      options.checkReplaceable(storage, location);
    }
    NewFile.Mode mode = options.overwrite() ? NewFile.Mode.REPLACE : NewFile.Mode.IF_ABSENT;
    List<StoredField> fields =
        columns.stream().map(column -> StoredField.of(column.name(), column.type())).toList();
    output =
        new ParquetOutput(
            fields, options.files(), memory, () -> storage.create(location, mode), _ -> {});
    output.start();
  }

  @Override
  public List<Field> columns() {
    return columns;
  }

  @Override
  public RowOutput open(List<@Nullable Object> partition) {
    return new RowOutput() {
      @Override
      public Part newPart(Allocator memory) {
        return output.newPart(memory);
      }

      @Override
      public void finish() {
        // The file is finished by the commit.
      }
    };
  }

  @Override
  public void commit() {
    tracker.run(() -> tracker.attempt(output::finish, CommitTracker::outcomeOfFile));
  }

  @Override
  public void close() {
    output.close();
  }
}
