package dev.tarn.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.lake.TableFiles;
import dev.tarn.parquet.BatchStream;
import dev.tarn.parquet.TableColumn;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives the statistics that a checkpoint file holds as the struct {@code add.stats_parsed} in their
 * JSON form, which is the only one that Delta Kernel knows.
 */
final class StatisticsReader implements AutoCloseable {
  private final List<TableColumn> tableColumns;
  private final @Nullable TableColumn struct;
  private final @Nullable BatchStream stream;
  private final IdentityHashMap<List<TableColumn>, Map<String, TableColumn>> indexes =
      new IdentityHashMap<>();
  private @Nullable Batch batch;
  private long batchStart;

  /** Reads the struct with the types that the file has, which may be older than the table's. */
  StatisticsReader(TableFiles access, String path, DeltaSchema schema) {
    tableColumns = schema.columns();
    TableColumn add =
        find(access.reader().fields(access.folder().file(path), access.pool()), "add");
    struct = add == null ? null : find(add.children(), ParsedFields.STATISTICS);
    stream =
        add == null || struct == null
            ? null
            : access.open(
                path,
                List.of(
                    add.narrow(new StructType(List.of(new Field(struct.name(), struct.type()))))));
  }

  /** The JSON for a row of the file, or null if it has none. Rows are asked for in rising order. */
  @Nullable String jsonAt(long row) {
    if (stream == null || struct == null) {
      return null;
    }
    while (batch == null || row >= batchStart + batch.size()) {
      batchStart += batch == null ? 0 : batch.size();
      batch = Objects.requireNonNull(stream.next());
    }
    return Values.get(batch.column(0), (int) (row - batchStart)) instanceof List<?> add
            && add.getFirst() instanceof List<?> parts
        ? json(struct, parts)
        : null;
  }

  private @Nullable String json(TableColumn statistics, List<?> parts) {
    ObjectNode json = DeltaLog.JSON.createObjectNode();
    for (int i = 0; i < parts.size(); i++) {
      TableColumn part = statistics.children().get(i);
      if (parts.get(i) instanceof List<?> values) {
        putStruct(json, part, values, tableColumns);
      } else {
        put(json, part.name(), parts.get(i), part.type());
      }
    }
    return json.isEmpty() ? null : json.toString();
  }

  /** Adds the values of those fields that are still among the table's columns. */
  private void putStruct(
      ObjectNode parent, TableColumn stored, List<?> values, List<TableColumn> columns) {
    if (!(stored.type() instanceof StructType)) {
      return;
    }
    ObjectNode json = DeltaLog.JSON.createObjectNode();
    for (int i = 0; i < values.size(); i++) {
      TableColumn field = stored.children().get(i);
      TableColumn column = find(columns, field.name());
      if (column != null && values.get(i) instanceof List<?> inner) {
        putStruct(json, field, inner, column.children());
      } else if (column != null && field.type() != ScalarType.JSON) {
        put(json, field.name(), values.get(i), column.type());
      }
    }
    if (!json.isEmpty()) {
      parent.set(stored.name(), json);
    }
  }

  private static void put(ObjectNode json, String name, @Nullable Object value, Type type) {
    // A timestamp that is stored as INT96 is read without a zone, and is in UTC.
    String pattern = "uuuu-MM-dd'T'HH:mm:ss.SSS" + (type == ScalarType.TIMESTAMPTZ ? "'Z'" : "");
    Object written =
        switch (value) {
          case Long _, Double _, Boolean _, String _ -> value;
          case BigDecimal number -> new RawValue(number.toPlainString());
          case LocalDate date -> DeltaValues.text(ScalarType.DATE, date);
          case LocalDateTime time -> DeltaValues.format(time, pattern);
          case Instant time ->
              DeltaValues.format(LocalDateTime.ofInstant(time, ZoneOffset.UTC), pattern);
          case null, default -> null;
        };
    if (written != null) {
      json.putPOJO(name, written);
    }
  }

  private @Nullable TableColumn find(List<TableColumn> columns, String name) {
    return indexes.computeIfAbsent(columns, StatisticsReader::byName).get(name);
  }

  private static Map<String, TableColumn> byName(List<TableColumn> columns) {
    Map<String, TableColumn> index = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    columns.forEach(column -> index.put(column.name(), column));
    return index;
  }

  @Override
  public void close() {
    if (stream != null) {
      stream.close();
    }
  }
}
