package dev.tarn.iceberg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tarn.api.TarnException;
import dev.tarn.compression.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Prepares an Avro file for Avro's reader, which takes a truncated file for a shorter one, trusts
 * the sizes in it, and needs native libraries for Snappy and zstd. Registering other codecs would
 * change them for the whole application, so those blocks are decompressed here instead.
 */
final class AvroContainer {
  private static final byte[] MAGIC = {'O', 'b', 'j', 1};
  private static final String CODEC = "avro.codec";
  private static final int SYNC_BYTES = 16;
  private static final int LARGEST_CONTENT = 1 << 30;

  private final ByteArrayInputStream source;
  private final BinaryDecoder input;
  private final ByteArrayOutputStream target = new ByteArrayOutputStream();
  private final BinaryEncoder output = EncoderFactory.get().directBinaryEncoder(target, null);

  private AvroContainer(byte[] file) {
    source = new ByteArrayInputStream(file);
    input = DecoderFactory.get().directBinaryDecoder(source, null);
  }

  static boolean matches(byte[] file) {
    return Arrays.equals(MAGIC, Arrays.copyOf(file, MAGIC.length));
  }

  /** The same records, checked, in a codec that Avro has in plain Java. */
  static byte[] readable(String location, byte[] file) throws IOException {
    try {
      return new AvroContainer(file).copy();
    } catch (TarnException e) {
      throw new TarnException(e.state(), "Cannot read '" + location + "': " + e.getMessage(), e);
    }
  }

  private byte[] copy() throws IOException {
    output.writeFixed(take(MAGIC.length));
    Codec codec = copyHeader();
    byte[] sync = take(SYNC_BYTES);
    output.writeFixed(sync);
    while (source.available() > 0) {
      output.writeLong(input.readLong());
      byte[] block = take(input.readLong());
      output.writeBytes(codec == null ? block : decompress(codec, block));
      if (!Arrays.equals(sync, take(SYNC_BYTES))) {
        throw new IOException("a block does not end with the file's marker");
      }
      output.writeFixed(sync);
    }
    return target.toByteArray();
  }

  /** Returns the codec that the copy goes without, if any. */
  private @Nullable Codec copyHeader() throws IOException {
    Map<String, byte[]> header = new LinkedHashMap<>();
    for (long count = input.readMapStart(); count > 0; count = input.mapNext()) {
      for (long i = 0; i < count; i++) {
        header.put(new String(take(input.readLong()), ISO_8859_1), take(input.readLong()));
      }
    }
    String name = header.containsKey(CODEC) ? new String(header.get(CODEC), ISO_8859_1) : "null";
    Codec codec =
        switch (name) {
          case "snappy" -> Codec.SNAPPY;
          case "zstandard" -> Codec.ZSTD;
          case "null", "deflate", "bzip2" -> null;
          default -> throw TarnException.unsupported("The Avro codec " + name);
        };
    if (codec != null) {
      header.remove(CODEC);
    }
    output.writeLong(header.size());
    for (Map.Entry<String, byte[]> entry : header.entrySet()) {
      output.writeBytes(entry.getKey().getBytes(ISO_8859_1));
      output.writeBytes(entry.getValue());
    }
    output.writeLong(0);
    return codec;
  }

  private byte[] decompress(Codec codec, byte[] block) throws IOException {
    int room = Math.max(0, LARGEST_CONTENT - target.size());
    if (codec == Codec.ZSTD) {
      return codec.newDecompressor().decompress(block, room);
    }
    int end = block.length - Integer.BYTES;
    byte[] content = codec.newDecompressor().decompress(Arrays.copyOf(block, end), room);
    CRC32 checksum = new CRC32();
    checksum.update(content);
    if ((int) checksum.getValue() != ByteBuffer.wrap(block).getInt(end)) {
      throw new IOException("a block's checksum is wrong");
    }
    return content;
  }

  private byte[] take(long length) throws IOException {
    if (length < 0 || length > source.available()) {
      throw new IOException("it is truncated");
    }
    return source.readNBytes((int) length);
  }
}
