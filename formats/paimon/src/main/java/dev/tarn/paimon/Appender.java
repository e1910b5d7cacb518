package dev.tarn.paimon;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import java.time.Instant;
import java.util.List;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.VectorType;

/** Copies a value of one type from Paimon's row or array to a column. */
interface Appender {
  void append(DataGetters source, int index, ColumnBuilder target);

  /** Takes the type as Paimon has it, and as the query has it: without some struct fields. */
  static Appender of(DataType stored, Type wanted) {
    Appender values = ofValues(stored, wanted);
    return (source, index, target) -> {
      if (source.isNullAt(index)) {
        target.appendNull();
      } else {
        values.append(source, index, target);
      }
    };
  }

  private static Appender ofValues(DataType stored, Type wanted) {
    return switch (stored.getTypeRoot()) {
      case BOOLEAN ->
          (source, index, target) -> target.appendLong(source.getBoolean(index) ? 1 : 0);
      case TINYINT -> (source, index, target) -> target.appendLong(source.getByte(index));
      case SMALLINT -> (source, index, target) -> target.appendLong(source.getShort(index));
      case INTEGER, DATE -> (source, index, target) -> target.appendLong(source.getInt(index));
      case BIGINT -> (source, index, target) -> target.appendLong(source.getLong(index));
      case FLOAT -> (source, index, target) -> target.appendDouble(source.getFloat(index));
      case DOUBLE -> (source, index, target) -> target.appendDouble(source.getDouble(index));
      case TIME_WITHOUT_TIME_ZONE ->
          (source, index, target) -> target.appendLong(source.getInt(index) * 1000L);
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          timestamps(DataTypeChecks.getPrecision(stored), wanted);
      case DECIMAL -> decimals((DecimalType) wanted);
      case CHAR, VARCHAR ->
          (source, index, target) -> Values.append(target, source.getString(index).toBytes());
      case BINARY, VARBINARY ->
          (source, index, target) -> Values.append(target, source.getBinary(index));
      case VARIANT ->
          (source, index, target) -> Values.append(target, source.getVariant(index).toJson());
      case ARRAY, VECTOR -> lists(stored, (ListType) wanted);
      case MAP, MULTISET -> maps(PaimonTypes.children(stored), (MapType) wanted);
      case ROW -> structs((RowType) stored, (StructType) wanted);
      case BLOB -> throw TarnException.unsupported("Reading a column of Paimon's type BLOB");
    };
  }

  private static Appender timestamps(int precision, Type type) {
    return (source, index, target) -> {
      Timestamp stored = source.getTimestamp(index, precision);
      Instant time =
          Instant.ofEpochMilli(stored.getMillisecond()).plusNanos(stored.getNanoOfMillisecond());
      try {
        target.appendLong(Values.toLong(type, time));
      } catch (ArithmeticException _) {
        throw new TarnException(
            SqlState.DATETIME_OUT_OF_RANGE, time + " is out of the range of " + type);
      }
    };
  }

  private static Appender decimals(DecimalType type) {
    return type.isWide()
        ? (source, index, target) ->
            Values.append(
                target, source.getDecimal(index, type.precision(), type.scale()).toBigDecimal())
        : (source, index, target) ->
            target.appendLong(
                source.getDecimal(index, type.precision(), type.scale()).toUnscaledLong());
  }

  private static Appender lists(DataType stored, ListType wanted) {
    Appender elements = of(PaimonTypes.children(stored).getFirst(), wanted.element());
    return (source, index, target) -> {
      InternalArray array =
          stored instanceof VectorType ? source.getVector(index) : source.getArray(index);
      for (int i = 0; i < array.size(); i++) {
        elements.append(array, i, target.child(0));
      }
      target.endNested();
    };
  }

  private static Appender maps(List<DataType> stored, MapType wanted) {
    Appender keys = of(stored.getFirst(), wanted.key());
    Appender values = of(stored.getLast(), wanted.value());
    return (source, index, target) -> {
      InternalMap map = source.getMap(index);
      ColumnBuilder entries = target.child(0);
      for (int i = 0; i < map.size(); i++) {
        keys.append(map.keyArray(), i, entries.child(0));
        values.append(map.valueArray(), i, entries.child(1));
        entries.endNested();
      }
      target.endNested();
    };
  }

  private static Appender structs(RowType stored, StructType wanted) {
    int[] positions =
        wanted.fields().stream().mapToInt(field -> stored.getFieldIndex(field.name())).toArray();
    List<Appender> fields =
        wanted.fields().stream()
            .map(field -> of(stored.getField(field.name()).type(), field.type()))
            .toList();
    return (source, index, target) -> {
      InternalRow row = source.getRow(index, stored.getFieldCount());
      for (int i = 0; i < positions.length; i++) {
        fields.get(i).append(row, positions[i], target.child(i));
      }
      target.endNested();
    };
  }
}
