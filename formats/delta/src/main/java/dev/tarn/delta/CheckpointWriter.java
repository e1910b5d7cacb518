package dev.tarn.delta;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.compression.Codec;
import dev.tarn.delta.CheckpointActions.Action;
import dev.tarn.delta.KernelActions.AddAction;
import dev.tarn.lake.TableFiles;
import dev.tarn.lake.TableFolder;
import dev.tarn.parquet.write.ParquetOutput;
import dev.tarn.parquet.write.StoredField;
import dev.tarn.parquet.write.WriteOptions;
import dev.tarn.storage.ListCharge;
import dev.tarn.storage.NewFile;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.Row;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.utils.CloseableIterator;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a table's checkpoint as one Parquet file, which appears whole or not at all. */
final class CheckpointWriter {
  private static final int JSON_STATISTICS = KernelActions.ADD_SCHEMA.indexOf("stats");

  /** The action that marks a checkpoint as a V2 checkpoint. */
  private static final Field CHECKPOINT_METADATA =
      new Field(
          "checkpointMetadata",
          new StructType(
              List.of(
                  new Field("version", ScalarType.BIGINT),
                  new Field(
                      "tags",
                      new dev.tarn.api.type.MapType(ScalarType.VARCHAR, ScalarType.VARCHAR)))));

  private final long version;
  private final boolean writesJson;
  private final @Nullable ParsedFields parsed;
  private final List<Field> columns = new ArrayList<>();
  private long actionCount;

  private CheckpointWriter(
      TableFiles access, long version, DeltaMetadata metadata, DeltaSchema schema) {
    this.version = version;
    WriteProperties properties = new WriteProperties(access.folder().location(), metadata);
    writesJson = properties.checkpointsStatisticsAsJson();
    parsed =
        properties.checkpointsStatisticsAsStruct()
            ? new ParsedFields(schema, StatisticsColumns.of(access, version, metadata, properties))
            : null;
    for (StructField kind : CheckpointActions.SCHEMA.fields()) {
      List<Field> fields =
          new ArrayList<>(((StructType) DeltaSchema.type(kind.getDataType())).fields());
      if (kind.getName().equals(CheckpointActions.ADD)) {
        if (!writesJson) {
          fields.remove(JSON_STATISTICS);
        }
        if (parsed != null) {
          fields.addAll(parsed.fields());
        }
      }
      columns.add(new Field(kind.getName(), new StructType(fields)));
    }
    if (metadata.protocol().writerFeatures().contains("v2Checkpoint")) {
      columns.add(CHECKPOINT_METADATA);
    }
  }

  /**
   * Writes the checkpoint of a version. The zone applies to partition timestamps that have no
   * offset.
   */
  static void write(TableFiles access, long version, ZoneId zone) {
    KernelEngine engine = new KernelEngine(access);
    Snapshot snapshot = engine.load(version);
    DeltaMetadata metadata = KernelInternals.metadata(snapshot);
    DeltaSchema schema = new DeltaSchema(metadata, zone);
    CheckpointWriter writer = new CheckpointWriter(access, version, metadata, schema);
    engine.replay(
        schema,
        () -> {
          try (ListCharge charge = new ListCharge(access.pool(), access.folder().location());
              CloseableIterator<Action> actions =
                  new CheckpointActions(engine, snapshot, charge).read()) {
            writer.writeFile(access, actions);
          }
          return snapshot;
        });
    access
        .folder()
        .writeHint(
            DeltaLog.FOLDER + "/_last_checkpoint",
            ("{\"version\":" + version + ",\"size\":" + writer.actionCount + "}\n")
                .getBytes(StandardCharsets.UTF_8));
  }

  private void writeFile(TableFiles access, Iterator<Action> actions) {
    TableFolder folder = access.folder();
    String path = folder.resolve(KernelInternals.checkpointPath(version));
    try (Allocator memory = access.pool().newAllocator("Writing a checkpoint");
        ParquetOutput output =
            new ParquetOutput(
                columns.stream()
                    .map(column -> StoredField.of(column.name(), column.type()))
                    .toList(),
                new WriteOptions(Codec.SNAPPY, Long.MAX_VALUE),
                memory,
                () -> folder.storage().create(path, NewFile.Mode.IF_ABSENT),
                _ -> {})) {
      List<ColumnBuilder> builders =
          columns.stream().map(column -> new ColumnBuilder(column.type(), memory)).toList();
      output.writeAll(() -> nextBatch(actions, builders));
    }
  }

  private @Nullable Batch nextBatch(Iterator<Action> actions, List<ColumnBuilder> builders) {
    builders.forEach(ColumnBuilder::clear);
    if (actionCount == 0 && columns.contains(CHECKPOINT_METADATA)) {
      append(builders, CHECKPOINT_METADATA.name(), Arrays.asList(version, null));
    }
    while (builders.getFirst().size() < Batch.MAX_ROWS && actions.hasNext()) {
      Action action = actions.next();
      append(builders, action.kind(), values(action));
    }
    int size = builders.getFirst().size();
    return size == 0
        ? null
        : new Batch(size, builders.stream().map(ColumnBuilder::build).toArray(Column[]::new));
  }

  private void append(List<ColumnBuilder> builders, String kind, List<?> values) {
    for (int i = 0; i < builders.size(); i++) {
      Values.append(builders.get(i), columns.get(i).name().equals(kind) ? values : null);
    }
    actionCount++;
  }

  private List<@Nullable Object> values(Action action) {
    List<@Nullable Object> values = fields(action.fields());
    if (action.kind().equals(CheckpointActions.ADD)) {
      if (!writesJson) {
        values.remove(JSON_STATISTICS);
      }
      if (parsed != null) {
        values.addAll(parsed.values(new AddAction(action.fields())));
      }
    }
    return values;
  }

  /** An action's fields as {@link Values} describes them. Its lists and maps hold only text. */
  private static List<@Nullable Object> fields(Row row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < row.getSchema().length(); i++) {
      values.add(row.isNullAt(i) ? null : field(row, i));
    }
    return values;
  }

  private static Object field(Row row, int index) {
    return switch (row.getSchema().at(index).getDataType()) {
      case BooleanType _ -> row.getBoolean(index);
      case IntegerType _ -> (long) row.getInt(index);
      case LongType _ -> row.getLong(index);
      case StringType _ -> row.getString(index);
      case io.delta.kernel.types.StructType _ -> fields(row.getStruct(index));
      case ArrayType _ -> KernelInternals.toList(row.getArray(index));
      case MapType _ ->
          KernelInternals.toMap(row.getMap(index)).entrySet().stream()
              .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
              .toList();
      case DataType other ->
          throw TarnException.unsupported("A checkpoint's field of the type " + other);
    };
  }
}
