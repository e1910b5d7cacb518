package dev.tarn.parquet.write;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Parquet's metadata structures as bytes. */
final class Thrift {
  /** One of the methods of {@link org.apache.parquet.format.Util}. */
  interface Serializer<T> {
    void write(T structure, OutputStream output) throws IOException;
  }

  private Thrift() {}

  static <T> byte[] bytes(T structure, Serializer<T> serializer) {
    var bytes = new ByteArrayOutputStream();
    try {
      serializer.write(structure, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
