package dev.tarn.delta;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.delta.KernelActions.AddAction;
import dev.tarn.parquet.TableColumn;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a checkpoint's add actions that repeat statistics and partition values with their
 * types, as {@code delta.checkpoint.writeStatsAsStruct} asks.
 */
final class ParsedFields {
  static final String STATISTICS = "stats_parsed";

  private final DeltaSchema schema;
  private final Set<List<String>> indexed;
  private final StructType statistics;
  private final List<Field> partitions;

  /** Takes the paths of the columns that get statistics. */
  ParsedFields(DeltaSchema schema, Set<List<String>> indexed) {
    this.indexed = indexed;
    this.schema = schema;
    partitions =
        schema.partitionColumns().stream()
            .map(schema.columns()::get)
            .map(column -> new Field(column.name(), column.type()))
            .toList();
    List<Field> parts = new ArrayList<>(List.of(new Field("numRecords", ScalarType.BIGINT)));
    addStruct(parts, "minValues", List.of(), schema.columns(), ParsedFields::boundType);
    addStruct(parts, "maxValues", List.of(), schema.columns(), ParsedFields::boundType);
    addStruct(parts, "nullCount", List.of(), schema.columns(), _ -> ScalarType.BIGINT);
    parts.add(new Field("tightBounds", ScalarType.BOOLEAN));
    statistics = new StructType(parts);
  }

  private static @Nullable Type boundType(Type type) {
    return type.isNested()
            || type == ScalarType.BINARY
            || type == ScalarType.JSON
            || type == ScalarType.NULL
        ? null
        : type;
  }

  /**
   * Adds a struct in the shape of some columns, unless it would be empty, which Parquet forbids.
   */
  private void addStruct(
      List<Field> target,
      String name,
      List<String> parent,
      List<TableColumn> columns,
      Function<Type, @Nullable Type> leafType) {
    List<Field> fields = new ArrayList<>();
    for (TableColumn column : columns) {
      List<String> path = Stream.concat(parent.stream(), Stream.of(column.name())).toList();
      if (column.type() instanceof StructType) {
        addStruct(fields, column.name(), path, column.children(), leafType);
      } else if (indexed.contains(path)) {
        Type type = leafType.apply(column.type());
        if (type != null) {
          fields.add(new Field(column.name(), type));
        }
      }
    }
    if (!fields.isEmpty()) {
      target.add(new Field(name, new StructType(fields)));
    }
  }

  List<Field> fields() {
    Field parsed = new Field(STATISTICS, statistics);
    return partitions.isEmpty()
        ? List.of(parsed)
        : List.of(parsed, new Field("partitionValues_parsed", new StructType(partitions)));
  }

  /** A value for each of the {@link #fields}. */
  List<@Nullable Object> values(AddAction add) {
    List<@Nullable Object> values = new ArrayList<>();
    values.add(add.statisticsJson().map(json -> typed(statistics, texts(json))).orElse(null));
    if (!partitions.isEmpty()) {
      Map<Integer, @Nullable Object> byColumn = DeltaFile.partitionValues(add, schema);
      values.add(schema.partitionColumns().stream().map(byColumn::get).toList());
    }
    return values;
  }

  /** Null for statistics that do not parse, which count as none. */
  private static @Nullable Object texts(String json) {
    try (JsonParser parser = DeltaLog.JSON.createParser(json)) {
      return parser.nextToken() == null ? null : texts(parser);
    } catch (IOException _) {
      return null;
    }
  }

  /** Objects as maps, and other values as their text, in which -0.0 and long decimals survive. */
  private static @Nullable Object texts(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      Map<String, @Nullable Object> fields = new HashMap<>();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String name = parser.currentName();
        parser.nextToken();
        fields.put(name, texts(parser));
      }
      return fields;
    }
    return parser.skipChildren().getValueAsString();
  }

  private static @Nullable Object typed(Type type, @Nullable Object texts) {
    if (type instanceof StructType struct) {
      return texts instanceof Map<?, ?> fields
          ? struct.fields().stream()
              .map(field -> typed(field.type(), fields.get(field.name())))
              .toList()
          : null;
    }
    Object value = texts instanceof String text ? DeltaValues.bound(type, text) : null;
    boolean fits =
        switch (value) {
          case BigDecimal number -> number.precision() <= ((DecimalType) type).precision();
          case String text -> StandardCharsets.UTF_8.newEncoder().canEncode(text);
          case null, default -> true;
        };
    return fits ? value : null;
  }
}
