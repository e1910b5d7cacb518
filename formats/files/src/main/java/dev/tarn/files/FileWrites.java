package dev.tarn.files;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableFunction;
import dev.tarn.api.table.TableWrite;
import dev.tarn.storage.Storage;

/** Starts the write for COPY or CREATE TABLE in any file format. */
public final class FileWrites {
  private FileWrites() {}

  /** Starts a single file, or a folder of files if the table is partitioned. */
  public static TableWrite start(
      TableFunction.Call call,
      TableDefinition table,
      CopyOptions options,
      FileEncoder encoder,
      Allocator memory) {
    Storage storage = call.services().get(Storage.class);
    String location = FileFinder.locations(call).getFirst();
    if (location.isEmpty()) {
      throw new TarnException(SqlState.INVALID_PARAMETER_VALUE, "The location to write is empty");
    }
    return table.partitioning().isEmpty()
        ? new FileWrite(storage, location, table.columns(), options, encoder, memory)
        : new FolderWrite(storage, location, table, options, encoder, memory);
  }
}
