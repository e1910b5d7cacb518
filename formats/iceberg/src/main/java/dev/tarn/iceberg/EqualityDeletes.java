package dev.tarn.iceberg;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.lake.Lazy;
import dev.tarn.parquet.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.util.StructLikeWrapper;
import org.jspecify.annotations.Nullable;

/**
 * The equality deletes of one scan. All delete files with the same key fields and partition share
 * one hash table, so a row takes one lookup however many commits have deleted.
 */
final class EqualityDeletes {
  private record Scope(List<Integer> fieldIds, @Nullable StructLikeWrapper partition, int specId) {}

  private final IcebergSchema schema;
  private final List<TableColumn> columns;
  private final DeleteFiles files;
  private final Allocator memory;
  private final Map<Scope, Group> groups = new HashMap<>();
  private final Map<Integer, Integer> hiddenColumns = new HashMap<>();

  EqualityDeletes(
      IcebergSchema schema, List<TableColumn> columns, DeleteFiles files, Allocator memory) {
    this.schema = schema;
    this.columns = new ArrayList<>(columns);
    this.files = files;
    this.memory = memory;
  }

  /** The table's columns, and after them the nested and dropped key fields of the files so far. */
  List<TableColumn> columns() {
    return columns;
  }

  /**
   * The filters that keep a file's live rows. No filter may run until all files have been asked
   * for.
   */
  List<ScanFilter> of(FileScanTask task) {
    Set<Group> applying = new LinkedHashSet<>();
    for (DeleteFile file : task.deletes()) {
      if (file.content() == FileContent.EQUALITY_DELETES) {
        Group group =
            groups.computeIfAbsent(scope(task, file), scope -> new Group(scope.fieldIds()));
        group.deleteFiles.putIfAbsent(file.location(), file);
        applying.add(group);
      }
    }
    long sequenceNumber = IcebergFile.sequenceNumber(task.file());
    return applying.stream()
        .<ScanFilter>map(group -> new NotDeleted(group, sequenceNumber))
        .toList();
  }

  /** A delete file applies to a data file of its own partition, or else to every partition. */
  private static Scope scope(FileScanTask task, DeleteFile file) {
    StructLikeWrapper partition =
        file.specId() == task.spec().specId()
            ? StructLikeWrapper.forType(task.spec().partitionType()).set(task.partition())
            : null;
    return new Scope(
        file.equalityFieldIds().stream().sorted().distinct().toList(), partition, file.specId());
  }

  private int keyColumn(int id) {
    int position = schema.position(id);
    return position >= 0
        ? position
        : hiddenColumns.computeIfAbsent(
            id,
            _ -> {
              columns.add(schema.columnFor(id));
              return columns.size() - 1;
            });
  }

  private final class Group {
    final List<Integer> keyColumns;
    final Map<String, DeleteFile> deleteFiles = new LinkedHashMap<>();
    final Lazy<DeletedKeys> keys = new Lazy<>(this::load);

    Group(List<Integer> fieldIds) {
      keyColumns = fieldIds.stream().map(EqualityDeletes.this::keyColumn).toList();
    }

    private DeletedKeys load() {
      List<TableColumn> read = keyColumns.stream().map(columns::get).toList();
      DeletedKeys loaded = new DeletedKeys(read.stream().map(TableColumn::type).toList(), memory);
      for (DeleteFile file : deleteFiles.values()) {
        files.read(file, read, batch -> loaded.add(batch, IcebergFile.sequenceNumber(file)));
      }
      loaded.index();
      return loaded;
    }
  }

  private record NotDeleted(Group group, long sequenceNumber) implements ScanFilter {
    @Override
    public List<Integer> columns() {
      return group.keyColumns;
    }

    @Override
    public Domain domain(int column) {
      return Domain.ALL;
    }

    @Override
    public boolean canFail() {
      return false;
    }

    @Override
    public boolean isOptional() {
      return false;
    }

    @Override
    public Tester newTester(Allocator memory) {
      return group.keys.get().newTester(sequenceNumber, memory);
    }
  }
}
