package dev.tarn.engine.statement;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Field;
import dev.tarn.planner.parser.WriteCommand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks and describes what CREATE TABLE or COPY is to write. */
final class TableDefinitions {
  private TableDefinitions() {}

  /** Checks the names of columns and partition keys. */
  static TableDefinition of(
      List<Field> columns,
      Set<Integer> required,
      List<WriteCommand.PartitionKey> keys,
      @Nullable String location,
      Map<String, String> properties) {
    checkDistinct(columns);
    List<TableDefinition.Partitioning> partitioning = new ArrayList<>();
    for (WriteCommand.PartitionKey key : keys) {
      var item =
          new TableDefinition.Partitioning(
              key.transform(), keyColumn(key, columns), key.argument());
      if (partitioning.contains(item)) {
        throw new TarnException(
            SqlState.DUPLICATE_COLUMN, "The partitioning names \"" + key.column() + "\" twice");
      }
      partitioning.add(item);
    }
    return new TableDefinition(columns, required, partitioning, location, properties);
  }

  private static int keyColumn(WriteCommand.PartitionKey key, List<Field> columns) {
    int column =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).name().equalsIgnoreCase(key.column()))
            .findAny()
            .orElseThrow(
                () ->
                    new TarnException(
                        SqlState.UNDEFINED_COLUMN,
                        "There is no column \"" + key.column() + "\" to partition by"));
    if (columns.get(column).type().isNested()) {
      throw TarnException.unsupported(
          "Partitioning by a column of type " + columns.get(column).type());
    }
    return column;
  }

  static void checkDistinct(List<Field> columns) {
    Set<String> names = new HashSet<>();
    for (Field column : columns) {
      if (!names.add(column.name().toLowerCase(Locale.ROOT))) {
        throw new TarnException(
            SqlState.DUPLICATE_COLUMN, "The column name \"" + column.name() + "\" is used twice");
      }
    }
  }
}
