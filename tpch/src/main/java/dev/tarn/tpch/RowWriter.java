package dev.tarn.tpch;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Maps a table's rows to Parquet. The generator's doubles are the standard's DECIMAL(15,2). */
final class RowWriter<E extends TpchEntity> extends WriteSupport<E> {
  private final TpchTable<E> table;
  private final Type.Repetition repetition;
  private @Nullable RecordConsumer consumer;

  RowWriter(TpchTable<E> table, boolean optional) {
    repetition = optional ? Type.Repetition.OPTIONAL : Type.Repetition.REQUIRED;
    this.table = table;
  }

  @Override
  public WriteContext init(ParquetConfiguration configuration) {
    List<Type> fields = table.getColumns().stream().map(this::field).toList();
    return new WriteContext(new MessageType(table.getTableName(), fields), Map.of());
  }

  @Override
  @SuppressWarnings("deprecation") // Abstract, so it must be here.
  public WriteContext init(Configuration configuration) {
    throw new UnsupportedOperationException("The writer runs without Hadoop");
  }

  @Override
  public void prepareForWrite(RecordConsumer recordConsumer) {
    consumer = recordConsumer;
  }

  @Override
  public void write(E row) {
    RecordConsumer out = requireNonNull(consumer);
    out.startMessage();
    int index = 0;
    for (TpchColumn<E> column : table.getColumns()) {
      out.startField(column.getColumnName(), index);
      switch (column.getType().getBase()) {
        case IDENTIFIER -> out.addLong(column.getIdentifier(row));
        case INTEGER -> out.addInteger(column.getInteger(row));
        case DATE -> out.addInteger(column.getDate(row));
        case DOUBLE -> out.addLong(Math.round(column.getDouble(row) * 100));
        case VARCHAR -> out.addBinary(Binary.fromString(column.getString(row)));
      }
      out.endField(column.getColumnName(), index++);
    }
    out.endMessage();
  }

  private Type field(TpchColumn<?> column) {
    var type =
        switch (column.getType().getBase()) {
          case IDENTIFIER -> Types.primitive(INT64, repetition);
          case INTEGER -> Types.primitive(INT32, repetition);
          case DATE -> Types.primitive(INT32, repetition).as(dateType());
          case DOUBLE -> Types.primitive(INT64, repetition).as(decimalType(2, 15));
          case VARCHAR -> Types.primitive(BINARY, repetition).as(stringType());
        };
    return type.named(column.getColumnName());
  }
}
