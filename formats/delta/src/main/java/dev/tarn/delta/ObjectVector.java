package dev.tarn.delta;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Values;
import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A Kernel column vector over Java objects in the form that {@link Values} describes. It supports
 * only the types that actions use.
 */
record ObjectVector(DataType type, int size, IntFunction<@Nullable Object> values)
    implements ColumnVector {
  static ObjectVector copyOf(DataType type, Column column) {
    @Nullable Object[] copy = new Object[column.size()];
    for (int row = 0; row < copy.length; row++) {
      copy[row] = Values.get(column, row);
    }
    return new ObjectVector(type, copy.length, row -> copy[row]);
  }

  @Override
  public DataType getDataType() {
    return type;
  }

  @Override
  public int getSize() {
    return size;
  }

  @Override
  public void close() {}

  @Override
  public boolean isNullAt(int row) {
    return values.apply(row) == null;
  }

  @Override
  public boolean getBoolean(int row) {
    return (Boolean) required(row);
  }

  @Override
  public int getInt(int row) {
    return Math.toIntExact(getLong(row));
  }

  @Override
  public long getLong(int row) {
    return (Long) required(row);
  }

  @Override
  public @Nullable String getString(int row) {
    return (String) values.apply(row);
  }

  @Override
  public ColumnVector getChild(int field) {
    return part(((StructType) type).at(field).getDataType(), field);
  }

  @Override
  public @Nullable ArrayValue getArray(int row) {
    return isNullAt(row) ? null : new Elements(elements(((ArrayType) type).getElementType(), row));
  }

  @Override
  public @Nullable MapValue getMap(int row) {
    MapType map = (MapType) type;
    return isNullAt(row) ? null : new Entries(elements(map, row), map);
  }

  private Object required(int row) {
    return Objects.requireNonNull(values.apply(row), "an action lacks a required field");
  }

  private ObjectVector part(DataType partType, int index) {
    return new ObjectVector(
        partType,
        size,
        row -> values.apply(row) instanceof List<?> parts ? parts.get(index) : null);
  }

  private ObjectVector elements(DataType elementType, int row) {
    List<?> elements = (List<?>) required(row);
    return new ObjectVector(elementType, elements.size(), elements::get);
  }

  private record Elements(ObjectVector elements) implements ArrayValue {
    @Override
    public int getSize() {
      return elements.size();
    }

    @Override
    public ColumnVector getElements() {
      return elements;
    }
  }

  private record Entries(ObjectVector entries, MapType type) implements MapValue {
    @Override
    public int getSize() {
      return entries.size();
    }

    @Override
    public ColumnVector getKeys() {
      return entries.part(type.getKeyType(), 0);
    }

    @Override
    public ColumnVector getValues() {
      return entries.part(type.getValueType(), 1);
    }
  }
}
