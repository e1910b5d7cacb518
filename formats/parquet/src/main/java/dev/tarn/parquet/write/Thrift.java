package dev.tarn.parquet.write;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Parquet's metadata structures as bytes. */
final class Thrift {
  private Thrift() {}

  static byte[] bytes(TBase<?, ?> structure) {
    var bytes = new ByteArrayOutputStream();
    write(structure, bytes);
    return bytes.toByteArray();
  }

  static void write(TBase<?, ?> structure, OutputStream output) {
    try {
      structure.write(new TCompactProtocol(new TIOStreamTransport(output)));
    } catch (TException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Fills an empty structure from what {@link #bytes} gave. */
  static <T extends TBase<?, ?>> T read(T structure, byte[] bytes) {
    try {
      structure.read(new TCompactProtocol(new TIOStreamTransport(new ByteArrayInputStream(bytes))));
      return structure;
    } catch (TException e) {
      throw new IllegalStateException(e);
    }
  }
}
