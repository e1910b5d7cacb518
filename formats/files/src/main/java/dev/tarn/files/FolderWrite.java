package dev.tarn.files;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.RowOutput;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.storage.Entry;
import dev.tarn.storage.MarkedFolder;
import dev.tarn.storage.NewFile;
import dev.tarn.storage.NewFolder;
import dev.tarn.storage.StagedFolder;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Urls;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file for each partition, in {@code key=value} folders. They all appear at the commit.
 */
final class FolderWrite implements TableWrite {
  /** Matches the names of the files that are written. The group captures the id of the write. */
  static final Pattern FILE_NAME = Pattern.compile("data-[0-9]+-([0-9a-f-]{36})\\..+");

  private final Storage storage;
  private final List<Field> columns;
  private final CopyOptions options;
  private final Allocator memory;
  private final List<Integer> keys;
  private final List<Integer> stored;
  private final FileEncoder encoder;
  private final FileEncoder.OutputFactory outputFactory;
  private final NewFolder folder;
  private final Set<FileOutput> outputs = ConcurrentHashMap.newKeySet();

  private final String writeId = UUID.randomUUID().toString();
  private final AtomicInteger fileCount = new AtomicInteger();

  FolderWrite(
      Storage storage,
      String location,
      TableDefinition table,
      CopyOptions options,
      FileEncoder encoder,
      Allocator memory) {
    this.memory = memory;
    this.storage = storage;
    this.options = options;
    this.encoder = encoder;
    columns = table.columns();
    keys = table.partitioning().stream().map(this::keyColumn).toList();
    boolean writePartitionColumns =
        options.writePartitionColumns() || keys.size() == columns.size();
    stored =
        IntStream.range(0, columns.size())
            .boxed()
            .filter(column -> writePartitionColumns || !keys.contains(column))
            .toList();
    outputFactory =
        encoder.prepare(
            stored.stream().map(columns::get).toList(), keys.stream().map(columns::get).toList());
    storage.checkWritable(location);
    StagedFolder.completeAt(storage, location);
    checkTarget(location);
    folder = NewFolder.start(storage, location);
  }

  private int keyColumn(TableDefinition.Partitioning key) {
    if (!key.transform().equals(TableDefinition.Partitioning.IDENTITY)) {
      throw TarnException.unsupported(
          "Partitioning %s files by %s".formatted(encoder.displayName(), key.transform()));
    }
    Type type = columns.get(key.column()).type();
    if (type == ScalarType.BINARY || type == ScalarType.INTERVAL) {
      throw TarnException.unsupported("Partitioning by a column of type " + type);
    }
    return key.column();
  }

  private void checkTarget(String location) {
    Entry existing = storage.find(location);
    if (existing != null && !existing.isFolder()) {
      throw CopyOptions.refuse(
          location, "it is a file, and with partitions the target is a folder");
    }

    storage.removeLeftovers(location);
    List<Entry> held =
        Urls.isRemote(location) ? MarkedFolder.files(storage, location) : storage.list(location);
    if (held.isEmpty()) {
      return;
    }
    for (Entry entry : held) {
      if (MarkedFolder.isMarker(entry)) {
        throw new TarnException(
            SqlState.DUPLICATE_FILE,
            "Cannot write '%s': %s".formatted(Urls.shown(location), MarkedFolder.explain(entry)));
      }
    }
    options.checkReplaceable(storage, location);
    if (Urls.isRemote(location)) {
      throw new TarnException(
          SqlState.NOT_SUPPORTED,
          "Cannot overwrite '%s': an object store cannot replace a folder atomically. Write to a new folder, or to an Iceberg table"
              .formatted(Urls.shown(location)));
    }
    storage.walk(
        location,
        entry -> {
          String name = entry.name();
          if (entry.isFolder()) {
            storage.removeLeftovers(entry.location());
          } else if (!name.endsWith(encoder.extension())
              && !name.equals("_SUCCESS")
              && !name.matches("\\..*\\.crc")) {
            throw CopyOptions.refuse(
                location,
                "OVERWRITE replaces only %s files, and it holds '%s'"
                    .formatted(encoder.displayName(), entry.location()));
          }
          return true;
        });
  }

  @Override
  public List<Field> columns() {
    return columns;
  }

  @Override
  public List<Type> partitionTypes() {
    return keys.stream().map(key -> columns.get(key).type()).toList();
  }

  @Override
  public UnaryOperator<Batch> newPartitioner(Allocator memory) {
    return rows -> select(rows, keys);
  }

  private static Batch select(Batch rows, List<Integer> columns) {
    return new Batch(rows.size(), columns.stream().map(rows::column).toArray(Column[]::new));
  }

  @Override
  public OptionalLong partRows() {
    return encoder.partRows();
  }

  @Override
  public RowOutput open(List<@Nullable Object> partition) {
    StringJoiner path = new StringJoiner("/");
    for (int i = 0; i < keys.size(); i++) {
      path.add(HivePath.folder(columns.get(keys.get(i)).name(), partition.get(i)));
    }
    path.add("data-%d-%s%s".formatted(fileCount.getAndIncrement(), writeId, encoder.extension()));
    FileOutput output =
        outputFactory.open(
            () -> storage.create(folder.claim(path.toString()), NewFile.Mode.REPLACE), memory);
    outputs.add(output);
    return new RowOutput() {
      @Override
      public Part newPart(Allocator memory) {
        return new ProjectedPart(output.newPart(memory), rows -> select(rows, stored));
      }

      @Override
      public void finish() {
        folder.finishFile(output::finish);
        outputs.remove(output);
      }
    };
  }

  @Override
  public void commit() {
    folder.commit(options.overwrite());
  }

  @Override
  public void close() {
    outputs.forEach(FileOutput::close);
    folder.close();
  }
}
