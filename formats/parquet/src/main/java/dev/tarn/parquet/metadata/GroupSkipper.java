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
 * Reads a footer without its row groups, and records where they are, so that they can be parsed one
 * at a time. As Thrift objects they take ten times their serialized size, and the fields needed to
 * decode them come later in the footer.
 */
final class GroupSkipper extends TCompactProtocol {
  /**
   * The position of the first row group, and the number of row groups. They are stored
   * consecutively.
   */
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
