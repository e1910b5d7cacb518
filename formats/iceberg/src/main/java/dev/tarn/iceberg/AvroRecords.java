package dev.tarn.iceberg;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;

/**
 * Validates the lengths and counts in a block of Avro records, before Avro's reader allocates
 * memory for them.
 */
final class AvroRecords {
  private static final int DEEPEST = 32;

  private final ByteBuffer block;

  private AvroRecords(byte[] block) {
    this.block = ByteBuffer.wrap(block);
  }

  /** Fails unless the block consists of exactly {@code count} records. */
  static void check(Schema schema, long count, byte[] block) throws IOException {
    AvroRecords records = new AvroRecords(block);
    for (long i = records.checkedCount(count); i > 0; i--) {
      records.skip(schema, 0);
    }
    if (records.block.hasRemaining()) {
      throw new IOException("a block is longer than its records");
    }
  }

  private void skip(Schema schema, int depth) throws IOException {
    if (depth > DEEPEST) {
      throw new IOException("its records are nested too deeply");
    }
    switch (schema.getType()) {
      case NULL -> {}
      case INT, LONG, ENUM -> number();
      case BOOLEAN -> skipBytes(1);
      case FLOAT -> skipBytes(Float.BYTES);
      case DOUBLE -> skipBytes(Double.BYTES);
      case FIXED -> skipBytes(schema.getFixedSize());
      case STRING, BYTES -> skipBytes(number());
      case UNION -> skip(schema.getTypes().get(Math.toIntExact(number())), depth + 1);
      case ARRAY -> skipItems(schema.getElementType(), false, depth + 1);
      case MAP -> skipItems(schema.getValueType(), true, depth + 1);
      case RECORD -> {
        int start = block.position();
        for (Schema.Field field : schema.getFields()) {
          skip(field.schema(), depth + 1);
        }
        // Records of no bytes could nest to any number of steps. Iceberg has one that does not
        // nest: a partition with no fields, or only with those of dropped columns.
        if (block.position() == start
            && schema.getFields().stream()
                .anyMatch(field -> field.schema().getType() != Schema.Type.NULL)) {
          throw new IOException("a record has no bytes");
        }
      }
    }
  }

  private void skipItems(Schema item, boolean keyed, int depth) throws IOException {
    for (long count = number(); count != 0; count = number()) {
      if (count < 0) {
        checkedCount(number());
      }
      for (long i = checkedCount(Math.abs(count)); i > 0; i--) {
        int start = block.position();
        skipBytes(keyed ? number() : 0);
        skip(item, depth);
        if (block.position() == start) {
          throw new IOException("a list's item has no bytes");
        }
      }
    }
  }

  private void skipBytes(long count) throws IOException {
    block.position(block.position() + (int) checkedCount(count));
  }

  private long checkedCount(long count) throws IOException {
    if (count < 0 || count > block.remaining()) {
      throw new IOException("a length in it is more than its block holds");
    }
    return count;
  }

  private long number() throws IOException {
    long bits = 0;
    for (int shift = 0; shift < Long.SIZE && block.hasRemaining(); shift += 7) {
      byte next = block.get();
      bits |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return (bits >>> 1) ^ -(bits & 1);
      }
    }
    throw new IOException("a number in it does not end");
  }
}
