package dev.tarn.delta;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * Hides the type {@code void} from Delta Kernel, which rejects it. Spark uses that type for a
 * column of bare NULLs. Kernel is given a struct with no fields instead, which like {@code void} is
 * not stored in data files.
 */
final class VoidColumns {
  private static final String SCHEMA = "schemaString";
  private static final Pattern VOID =
      Pattern.compile("(\"(?:type|elementType|valueType)\"\\s*:\\s*)\"void\"");
  private static final String STAND_IN = "$1{\"type\":\"struct\",\"fields\":[]}";

  private VoidColumns() {}

  static boolean standsForVoid(StructType type) {
    return type.length() == 0;
  }

  /** The same actions, with no {@code void} in any table schema. */
  static ColumnarBatch hide(ColumnarBatch actions) {
    StructType schema = actions.getSchema();
    for (int i = 0; i < schema.length(); i++) {
      if (schema.at(i).getDataType() instanceof StructType action && action.indexOf(SCHEMA) >= 0) {
        ColumnVector[] vectors = new ColumnVector[schema.length()];
        Arrays.setAll(vectors, actions::getColumnVector);
        vectors[i] = new Metadata(vectors[i], action.indexOf(SCHEMA));
        return KernelInternals.batch(actions.getSize(), schema, vectors);
      }
    }
    return actions;
  }

  private record Metadata(ColumnVector actions, int schemaField) implements ColumnVector {
    @Override
    public DataType getDataType() {
      return actions.getDataType();
    }

    @Override
    public int getSize() {
      return actions.getSize();
    }

    @Override
    public void close() {
      actions.close();
    }

    @Override
    public boolean isNullAt(int row) {
      return actions.isNullAt(row);
    }

    @Override
    public ColumnVector getChild(int field) {
      ColumnVector child = actions.getChild(field);
      return field != schemaField
          ? child
          : new ObjectVector(
              child.getDataType(),
              getSize(),
              row ->
                  child.isNullAt(row)
                      ? null
                      : VOID.matcher(child.getString(row)).replaceAll(STAND_IN));
    }
  }
}
