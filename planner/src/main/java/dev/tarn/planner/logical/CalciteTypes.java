package dev.tarn.planner.logical;

import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.rel.type.RelRecordType;
import org.apache.calcite.sql.type.SqlTypeName;

/** Tarn's types as Calcite sees them: opaque, and always nullable. */
final class CalciteTypes {
  private CalciteTypes() {}

  static RelDataType of(Type type) {
    return new Opaque(type);
  }

  static RelDataType row(List<Variable> columns) {
    List<RelDataTypeField> fields = new ArrayList<>(columns.size());
    for (Variable column : columns) {
      fields.add(new RelDataTypeFieldImpl(column.name(), fields.size(), column.getType()));
    }
    return new RelRecordType(fields);
  }

  private static final class Opaque extends RelDataTypeImpl {
    private final Type type;

    Opaque(Type type) {
      this.type = type;
      computeDigest();
    }

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
      text.append(type);
    }

    @Override
    public boolean isNullable() {
      return true;
    }

    @Override
    public SqlTypeName getSqlTypeName() {
      return SqlTypeName.OTHER;
    }
  }
}
