package dev.tarn.parquet.metadata;

import dev.tarn.api.TarnException;
import java.util.function.LongSupplier;
import org.apache.parquet.format.FileMetaData;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TTransport;

/**
 * Reads a footer as if it had no row groups, and notes where they are. As Thrift's objects they
 * take ten times their bytes, and what is needed to decode them comes after them.
 */
final class GroupSkipper extends TCompactProtocol {
  /** Where the first of so many row groups starts. Each follows the one before. */
  record Groups(long start, int count) {}

  private final LongSupplier position;
  private Groups groups = new Groups(0, 0);
  private int depth;
  private boolean atGroups;

  GroupSkipper(TTransport transport, int limit, LongSupplier position) {
    super(transport, limit, limit);
    this.position = position;
  }

  Groups groups() {
    return groups;
  }

  @Override
  public TStruct readStructBegin() throws TException {
    depth++;
    return super.readStructBegin();
  }

  @Override
  public void readStructEnd() throws TException {
    depth--;
    super.readStructEnd();
  }

  @Override
  public TField readFieldBegin() throws TException {
    TField field = super.readFieldBegin();
    atGroups = depth == 1 && field.id == FileMetaData._Fields.ROW_GROUPS.getThriftFieldId();
    return field;
  }

  @Override
  public TList readListBegin() throws TException {
    TList list = super.readListBegin();
    if (!atGroups) {
      return list;
    }
    groups = new Groups(position.getAsLong(), list.size);
    for (int i = 0; i < list.size; i++) {
      TarnException.throwIfInterrupted();
      TProtocolUtil.skip(this, list.elemType);
    }
    return new TList(list.elemType, 0);
  }
}
