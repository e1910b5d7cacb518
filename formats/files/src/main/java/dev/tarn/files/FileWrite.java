package dev.tarn.files;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.RowOutput;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.type.Field;
import dev.tarn.storage.CommitTracker;
import dev.tarn.storage.Entry;
import dev.tarn.storage.NewFile;
import dev.tarn.storage.StagedFolder;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Writes one file, which appears at the commit. */
final class FileWrite implements TableWrite {
  private final List<Field> columns;
  private final FileEncoder encoder;
  private final FileOutput output;
  private final CommitTracker tracker;

  FileWrite(
      Storage storage,
      String location,
      List<Field> columns,
      CopyOptions options,
      FileEncoder encoder,
      Allocator memory) {
    this.columns = columns;
    this.encoder = encoder;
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
    output = encoder.prepare(columns, List.of()).open(() -> storage.create(location, mode), memory);
    output.start();
  }

  @Override
  public List<Field> columns() {
    return columns;
  }

  @Override
  public OptionalLong partRows() {
    return encoder.partRows();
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
