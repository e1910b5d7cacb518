package dev.tarn.delta;

import dev.tarn.api.TarnException;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.parquet.TableColumn;
import dev.tarn.runtime.DeclaredTypes;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.GeographyType;
import io.delta.kernel.types.GeometryType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Converts a Delta schema to Tarn's columns, with the names and ids that the table's column mapping
 * gives them in data files.
 */
final class DeltaSchema {
  private final boolean usesColumnMapping;
  private final boolean mapsById;
  private final ZoneId zone;
  private final List<TableColumn> columns;
  private final List<Field> fields = new ArrayList<>();
  private final List<Integer> partitionColumns = new ArrayList<>();
  private final Map<Integer, String> collations = new HashMap<>();

  DeltaSchema(DeltaMetadata metadata, ZoneId zone) {
    this.zone = zone;
    usesColumnMapping = KernelInternals.usesColumnMapping(metadata);
    mapsById = KernelInternals.mapsColumnsById(metadata);
    List<StructField> declared = metadata.schema().fields();
    columns = declared.stream().map(this::column).toList();
    for (int i = 0; i < declared.size(); i++) {
      fields.add(new Field(declared.get(i).getName(), columns.get(i).type()));
      findCollations(i, declared.get(i).getDataType());
    }
    for (String name : metadata.partitionColumns()) {
      IntStream.range(0, fields.size())
          .filter(i -> fields.get(i).name().equalsIgnoreCase(name))
          .forEach(partitionColumns::add);
    }
  }

  /** The columns under their physical names, which also key partition values and statistics. */
  List<TableColumn> columns() {
    return columns;
  }

  List<Field> fields() {
    return fields;
  }

  /** The session's zone. A partition's timestamp that has no offset is in it, as in Spark. */
  ZoneId zone() {
    return zone;
  }

  List<Integer> partitionColumns() {
    return partitionColumns;
  }

  /**
   * The columns that hold text which does not compare by its bytes, each with a collation's name.
   */
  Map<Integer, String> collations() {
    return collations;
  }

  private void findCollations(int column, DataType type) {
    switch (type) {
      case StringType text when !text.isUTF8BinaryCollated() ->
          collations.put(column, text.getCollationIdentifier().getName());
      case io.delta.kernel.types.StructType struct ->
          struct.fields().forEach(field -> findCollations(column, field.getDataType()));
      case ArrayType array -> findCollations(column, array.getElementType());
      case io.delta.kernel.types.MapType map -> {
        findCollations(column, map.getKeyType());
        findCollations(column, map.getValueType());
      }
      default -> {}
    }
  }

  private TableColumn column(StructField field) {
    return column(
        usesColumnMapping ? KernelInternals.physicalName(field) : field.getName(),
        mapsById ? KernelInternals.columnId(field) : TableColumn.NO_ID,
        field.getDataType());
  }

  private TableColumn column(String name, int id, DataType type) {
    List<TableColumn> children =
        switch (type) {
          case io.delta.kernel.types.StructType struct ->
              struct.fields().stream().map(this::column).toList();
          case ArrayType array ->
              List.of(column("element", TableColumn.NO_ID, array.getElementType()));
          case io.delta.kernel.types.MapType map ->
              List.of(
                  column("key", TableColumn.NO_ID, map.getKeyType()),
                  column("value", TableColumn.NO_ID, map.getValueType()));
          default -> List.of();
        };
    return new TableColumn(name, id, List.of(name), type(type), null, children);
  }

  static Type type(DataType type) {
    return switch (type) {
      case BooleanType _ -> ScalarType.BOOLEAN;
      case ByteType _ -> ScalarType.TINYINT;
      case ShortType _ -> ScalarType.SMALLINT;
      case IntegerType _ -> ScalarType.INTEGER;
      case LongType _ -> ScalarType.BIGINT;
      case FloatType _ -> ScalarType.REAL;
      case DoubleType _ -> ScalarType.DOUBLE;
      case DateType _ -> ScalarType.DATE;
      case TimestampType _ -> ScalarType.TIMESTAMPTZ;
      case TimestampNTZType _ -> ScalarType.TIMESTAMP;
      case StringType _ -> ScalarType.VARCHAR;
      case BinaryType _, GeometryType _, GeographyType _ -> ScalarType.BINARY;
      case VariantType _ -> ScalarType.JSON;
      case io.delta.kernel.types.DecimalType decimal ->
          DeclaredTypes.decimal(decimal.getPrecision(), decimal.getScale());
      case ArrayType array -> new ListType(type(array.getElementType()));
      case io.delta.kernel.types.MapType map ->
          new MapType(type(map.getKeyType()), type(map.getValueType()));
      case io.delta.kernel.types.StructType struct ->
          VoidColumns.standsForVoid(struct)
              ? ScalarType.NULL
              : new StructType(
                  struct.fields().stream()
                      .map(field -> new Field(field.getName(), type(field.getDataType())))
                      .toList());
      default -> throw TarnException.unsupported("The Delta type " + type);
    };
  }
}
