package dev.tarn.parquet.write;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.files.FileOutput;
import dev.tarn.storage.NewFile;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to Parquet files, one file after another. Each part is a row group, which its thread
 * encodes and compresses in memory. With no rows there is no file.
 */
public final class ParquetOutput implements FileOutput {
  /** {@link #writeAll} ends a row group when it uses this much memory. */
  private static final long GROUP_BYTES = 16 << 20;

  private final FileSchema schema;
  private final WriteOptions options;
  private final Allocator memory;
  private final Supplier<NewFile> files;
  private final Consumer<WrittenFile> finished;
  private @Nullable FileWriter file;

  /**
   * An output whose files are visible once they are finished.
   *
   * @param fields one for each column of a batch
   * @param memory holds the footer of the file that is not finished
   * @param locations gives a name for each file, which no other file has
   */
  public ParquetOutput(
      Storage storage,
      List<StoredField> fields,
      WriteOptions options,
      Allocator memory,
      Supplier<String> locations,
      Consumer<WrittenFile> finished) {
    this(
        fields,
        options,
        memory,
        () -> storage.create(locations.get(), NewFile.Mode.REPLACE),
        finished);
  }

  /** An output to files that the caller starts. */
  public ParquetOutput(
      List<StoredField> fields,
      WriteOptions options,
      Allocator memory,
      Supplier<NewFile> files,
      Consumer<WrittenFile> finished) {
    schema = new FileSchema(fields);
    this.options = options;
    this.memory = memory;
    this.files = files;
    this.finished = finished;
  }

  @Override
  public Part newPart(Allocator partMemory) {
    return new Group(partMemory);
  }

  /** Writes all batches up to the first null on this thread, and finishes. */
  public void writeAll(Supplier<@Nullable Batch> batches) {
    try {
      writeGroups(batches);
    } finally {
      PagePacker.releaseThreadBuffers();
    }
  }

  private void writeGroups(Supplier<@Nullable Batch> batches) {
    for (Batch batch = batches.get(); batch != null; ) {
      try (Allocator groupMemory = memory.child()) {
        Part group = newPart(groupMemory);
        for (; batch != null && groupMemory.used() < GROUP_BYTES; batch = batches.get()) {
          group.write(batch);
        }
        group.seal();
        group.append();
      }
    }
    finish();
  }

  @Override
  public void start() {
    current();
  }

  private FileWriter current() {
    if (file == null) {
      file = new FileWriter(files.get(), schema, options, memory);
    }
    return file;
  }

  @Override
  public void finish() {
    if (file != null) {
      WrittenFile written = file.commit();
      file = null;
      finished.accept(written);
    }
  }

  /** Discards the file that is not finished. */
  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  private final class Group implements Part {
    private final List<ChunkWriter> columns;
    private final PagePacker packer;
    private long rows;

    Group(Allocator memory) {
      Shredder shredder = new Shredder(memory);
      packer = new PagePacker(options.codec(), memory);
      columns =
          schema.leaves().stream()
              .map(leaf -> new ChunkWriter(leaf, shredder, packer, memory))
              .toList();
    }

    @Override
    public void write(Batch batch) {
      packer.withThreadBuffers(
          () -> columns.forEach(column -> column.write(batch, 0, batch.size())));
      rows += batch.size();
    }

    @Override
    public void seal() {
      packer.withThreadBuffers(() -> columns.forEach(ChunkWriter::seal));
    }

    @Override
    public void append() {
      FileWriter target = current();
      target.append(columns, rows);
      if (target.size() >= options.fileBytes()) {
        finish();
      }
    }
  }
}
