package dev.tarn.remote.spark;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.remote.split.RemoteScan;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Reads Arrow's IPC stream format straight into Tarn's columns. Arrow's own reader needs a JVM
 * flag, and would copy each batch through raw memory.
 */
final class ArrowStream {
  private static final int DECIMAL_BYTES = 16;

  /** One column of a batch. */
  private interface Vector {
    void append(int row, ColumnBuilder target);
  }

  private final RecordBatch batch;
  private final ByteBuffer body;
  private int buffers;

  private ArrowStream(RecordBatch batch, ByteBuffer body) {
    this.batch = batch;
    this.body = body;
  }

  /** The batches of a whole stream, which must start with these columns. */
  static List<RemoteScan.Chunk> read(byte[] bytes, List<Field> columns) {
    ByteBuffer stream = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    List<RemoteScan.Chunk> chunks = new ArrayList<>();
    Schema schema = new Schema(List.of());
    while (stream.hasRemaining()) {
      stream.getInt(); // The marker before each message.
      int length = stream.getInt();
      if (length == 0) {
        break;
      }
      Message message = Message.getRootAsMessage(take(stream, length));
      ByteBuffer body = take(stream, Math.toIntExact(message.bodyLength()));
      if (message.headerType() == MessageHeader.Schema) {
        schema = MessageSerializer.deserializeSchema(message);
      } else {
        chunks.add(
            new ArrowStream(
                    (RecordBatch) Objects.requireNonNull(message.header(new RecordBatch())), body)
                .chunk(schema, columns));
      }
    }
    return chunks;
  }

  private static ByteBuffer take(ByteBuffer stream, int length) {
    ByteBuffer part = stream.slice(stream.position(), length).order(ByteOrder.LITTLE_ENDIAN);
    stream.position(stream.position() + length);
    return part;
  }

  private RemoteScan.Chunk chunk(Schema schema, List<Field> columns) {
    if (batch.compression() != null) {
      throw TarnException.unsupported("A compressed batch from Spark");
    }
    List<Vector> vectors = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      vectors.add(vector(schema.getFields().get(i), columns.get(i).type()));
    }
    int rows = Math.toIntExact(batch.length());
    return new RemoteScan.Chunk() {
      private int next;

      @Override
      public int appendTo(List<ColumnBuilder> targets, int most) {
        int count = Math.min(most, rows - next);
        for (int i = 0; i < targets.size(); i++) {
          for (int row = next; row < next + count; row++) {
            vectors.get(i).append(row, targets.get(i));
          }
        }
        next += count;
        return count;
      }
    };
  }

  private ByteBuffer buffer() {
    Buffer buffer = batch.buffers(buffers++);
    return body.slice(Math.toIntExact(buffer.offset()), Math.toIntExact(buffer.length()))
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  private Vector vector(org.apache.arrow.vector.types.pojo.Field field, Type type) {
    ByteBuffer validity = buffer();
    Vector values = type.isNested() ? nested(field, type) : flat(field.getType(), type);
    return !validity.hasRemaining()
        ? values
        : (row, target) -> {
          if (bit(validity, row)) {
            values.append(row, target);
          } else {
            target.appendNull();
          }
        };
  }

  private static boolean bit(ByteBuffer bits, int row) {
    return (bits.get(row >> 3) >> (row & 7) & 1) != 0;
  }

  private Vector flat(ArrowType sent, Type type) {
    ByteBuffer values = buffer();
    return switch (sent) {
      case ArrowType.Bool _ when type == ScalarType.BOOLEAN ->
          (row, target) -> target.appendLong(bit(values, row) ? 1 : 0);
      case ArrowType.Int integer when type instanceof ScalarType scalar && scalar.isInteger() ->
          integers(values, integer.getBitWidth());
      case ArrowType.Date _ when type == ScalarType.DATE -> integers(values, Integer.SIZE);
      case ArrowType.Timestamp _
          when type == ScalarType.TIMESTAMP || type == ScalarType.TIMESTAMPTZ ->
          integers(values, Long.SIZE);
      case ArrowType.FloatingPoint floating when type.layout() == Layout.DOUBLE ->
          floating.getPrecision() == FloatingPointPrecision.DOUBLE
              ? (row, target) -> target.appendDouble(values.getDouble(row * Double.BYTES))
              : (row, target) -> target.appendDouble(values.getFloat(row * Float.BYTES));
      case ArrowType.Decimal decimal
          when type instanceof DecimalType wanted
              ? wanted.scale() == decimal.getScale()
              : type == ScalarType.HUGEINT && decimal.getScale() == 0 ->
          type.isWide()
              ? (row, target) ->
                  target.appendInt128(
                      values.getLong(row * DECIMAL_BYTES),
                      values.getLong(row * DECIMAL_BYTES + Long.BYTES))
              : (row, target) -> target.appendLong(values.getLong(row * DECIMAL_BYTES));
      case ArrowType.Utf8 _, ArrowType.Binary _ when type.layout() == Layout.VIEW -> {
        MemorySegment data = MemorySegment.ofBuffer(buffer());
        yield (row, target) ->
            target.appendBytes(
                data, offset(values, row), offset(values, row + 1) - offset(values, row));
      }
      default -> throw mismatch(sent, type);
    };
  }

  private static Vector integers(ByteBuffer values, int bits) {
    return switch (bits) {
      case Byte.SIZE -> (row, target) -> target.appendLong(values.get(row));
      case Short.SIZE -> (row, target) -> target.appendLong(values.getShort(row * Short.BYTES));
      case Integer.SIZE -> (row, target) -> target.appendLong(values.getInt(row * Integer.BYTES));
      default -> (row, target) -> target.appendLong(values.getLong(row * Long.BYTES));
    };
  }

  private static int offset(ByteBuffer offsets, int row) {
    return offsets.getInt(row * Integer.BYTES);
  }

  private Vector nested(org.apache.arrow.vector.types.pojo.Field field, Type type) {
    boolean struct = type instanceof StructType;
    if (field.getChildren().size() != type.children().size()
        || struct != (field.getType() instanceof ArrowType.Struct)) {
      throw mismatch(field.getType(), type);
    }
    ByteBuffer offsets = struct ? ByteBuffer.allocate(0) : buffer();
    List<Vector> children = new ArrayList<>();
    for (int i = 0; i < type.children().size(); i++) {
      children.add(vector(field.getChildren().get(i), type.children().get(i)));
    }
    return (row, target) -> {
      if (struct) {
        for (int i = 0; i < children.size(); i++) {
          children.get(i).append(row, target.child(i));
        }
      } else {
        for (int element = offset(offsets, row); element < offset(offsets, row + 1); element++) {
          children.getFirst().append(element, target.child(0));
        }
      }
      target.endNested();
    };
  }

  private static TarnException mismatch(ArrowType sent, Type type) {
    return new TarnException(
        SqlState.DATATYPE_MISMATCH,
        "Spark sent %s for a column of the type %s".formatted(sent, type));
  }
}
