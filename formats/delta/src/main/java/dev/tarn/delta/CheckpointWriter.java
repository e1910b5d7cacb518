package dev.tarn.delta;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.compression.Codec;
import dev.tarn.lake.TableFiles;
import dev.tarn.parquet.write.ParquetOutput;
import dev.tarn.parquet.write.StoredField;
import dev.tarn.parquet.write.WriteOptions;
import dev.tarn.storage.NewFile;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the actions that Delta Kernel gives as one Parquet file, which appears whole or not at
 * all.
 */
final class CheckpointWriter {
  private CheckpointWriter() {}

  static void write(
      TableFiles access, String path, CloseableIterator<FilteredColumnarBatch> batches)
      throws IOException {
    try (CloseableIterator<Row> rows = Utils.intoRows(batches);
        Allocator memory = access.pool().newAllocator("Writing a checkpoint")) {
      Row first = rows.next();
      StructType schema = first.getSchema();
      List<StoredField> fields =
          schema.fields().stream()
              .map(field -> StoredField.of(field.getName(), DeltaSchema.type(field.getDataType())))
              .toList();
      List<ColumnBuilder> builders =
          fields.stream().map(field -> new ColumnBuilder(field.type(), memory)).toList();
      Iterator<Row> all = Utils.singletonCloseableIterator(first).combine(rows);
      try (ParquetOutput output =
          new ParquetOutput(
              fields,
              new WriteOptions(Codec.SNAPPY, Long.MAX_VALUE),
              memory,
              () ->
                  access
                      .folder()
                      .storage()
                      .create(access.folder().resolve(path), NewFile.Mode.IF_ABSENT),
              _ -> {})) {
        output.writeAll(() -> nextBatch(all, builders));
      }
    }
  }

  private static @Nullable Batch nextBatch(Iterator<Row> rows, List<ColumnBuilder> builders) {
    builders.forEach(ColumnBuilder::clear);
    int size = 0;
    for (; size < Batch.MAX_ROWS && rows.hasNext(); size++) {
      List<@Nullable Object> values = fields(rows.next());
      for (int i = 0; i < builders.size(); i++) {
        Values.append(builders.get(i), values.get(i));
      }
    }
    return size == 0
        ? null
        : new Batch(size, builders.stream().map(ColumnBuilder::build).toArray(Column[]::new));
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
      case StructType _ -> fields(row.getStruct(index));
      case ArrayType _ -> VectorUtils.toJavaList(row.getArray(index));
      case MapType _ ->
          VectorUtils.toJavaMap(row.getMap(index)).entrySet().stream()
              .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
              .toList();
      case DataType other ->
          throw TarnException.unsupported("A checkpoint's field of the type " + other);
    };
  }
}
