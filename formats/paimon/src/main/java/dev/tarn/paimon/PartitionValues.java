package dev.tarn.paimon;

import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.memory.EngineMemory;
import dev.tarn.api.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The values of the partition columns for each split. They are taken from the manifests, because
 * the files of a table that was migrated from Hive do not hold those columns.
 */
final class PartitionValues {
  private final Map<BinaryRow, Map<Integer, @Nullable Object>> byPartition = new HashMap<>();

  PartitionValues(FileStoreTable table, List<Split> splits, EngineMemory pool) {
    List<Field> fields = PaimonTypes.fields(table.rowType());
    try (Allocator memory = pool.newAllocator("Reading partition values")) {
      for (Split split : splits) {
        if (split instanceof DataSplit data) {
          byPartition.computeIfAbsent(data.partition(), row -> convert(table, fields, row, memory));
        }
      }
    }
  }

  private static Map<Integer, @Nullable Object> convert(
      FileStoreTable table, List<Field> fields, BinaryRow partition, Allocator memory) {
    RowType stored = table.rowType();
    Map<Integer, @Nullable Object> values = new HashMap<>();
    try (Allocator scratch = memory.child()) {
      for (int key = 0; key < table.partitionKeys().size(); key++) {
        int column = stored.getFieldIndex(table.partitionKeys().get(key));
        ColumnBuilder builder = new ColumnBuilder(fields.get(column).type(), scratch);
        Appender.of(stored.getTypeAt(column), fields.get(column).type())
            .append(partition, key, builder);
        values.put(column, Values.get(builder.build(), 0));
      }
    }
    return values;
  }

  /** The values by the table's columns, for a split of the same snapshot. */
  Map<Integer, @Nullable Object> of(DataSplit split) {
    return Objects.requireNonNull(byPartition.get(split.partition()));
  }
}
