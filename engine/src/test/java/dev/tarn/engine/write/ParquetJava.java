package dev.tarn.engine.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.column.Values;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.compression.Codec;
import dev.tarn.parquet.write.WriteOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;

/** Reads a file with parquet-java, and checks its checksums, statistics and page index. */
final class ParquetJava {
  private ParquetJava() {}

  static List<List<Object>> read(Path file, List<Field> columns) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(new Codecs())
            .usePageChecksumVerification(true)
            .build();
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file), options)) {
      MessageType schema = reader.getFileMetaData().getSchema();
      for (int index = 0; index < reader.getRowGroups().size(); index++) {
        PageReadStore pages = reader.readRowGroup(index);
        RecordReader<Group> records =
            new ColumnIOFactory()
                .getColumnIO(schema)
                .getRecordReader(pages, new GroupRecordConverter(schema));
        for (long row = 0; row < pages.getRowCount(); row++) {
          rows.add(fields(records.read(), Field.types(columns)));
        }
        var store =
            new ColumnReadStoreImpl(
                reader.readRowGroup(index),
                new GroupRecordConverter(schema).getRootConverter(),
                schema,
                reader.getFileMetaData().getCreatedBy());
        for (ColumnChunkMetaData chunk : reader.getRowGroups().get(index).getColumns()) {
          checkStatistics(
              chunk,
              store.getColumnReader(schema.getColumnDescription(chunk.getPath().toArray())),
              reader);
        }
      }
    }
    return rows;
  }

  /** What is stated must cover what parquet-java computes from the values. */
  private static void checkStatistics(
      ColumnChunkMetaData chunk, ColumnReader values, ParquetFileReader reader) throws IOException {
    OffsetIndex offsets = reader.readOffsetIndex(chunk);
    ColumnIndex index = reader.readColumnIndex(chunk);
    List<Statistics<?>> pages = new ArrayList<>();
    for (long entry = 0, row = 0; entry < chunk.getValueCount(); entry++, values.consume()) {
      if (values.getCurrentRepetitionLevel() == 0) {
        if (pages.size() < offsets.getPageCount()
            && offsets.getFirstRowIndex(pages.size()) == row) {
          pages.add(Statistics.createStats(chunk.getPrimitiveType()));
        }
        row++;
      }
      count(values, pages.getLast());
    }
    assertThat(pages).hasSize(offsets.getPageCount());
    assertThat(chunk.getStatistics().getNumNulls())
        .isEqualTo(pages.stream().mapToLong(Statistics::getNumNulls).sum());
    for (int page = 0; page < pages.size(); page++) {
      Statistics<?> found = pages.get(page);
      checkCovers(chunk.getStatistics(), found);
      if (index != null) {
        assertThat(index.getNullCounts().get(page)).isEqualTo(found.getNumNulls());
        if (!index.getNullPages().get(page)) {
          checkCovers(
              Statistics.getBuilderForReading(chunk.getPrimitiveType())
                  .withMin(bytes(index.getMinValues().get(page)))
                  .withMax(bytes(index.getMaxValues().get(page)))
                  .build(),
              found);
        }
      }
    }
  }

  private static byte[] bytes(ByteBuffer buffer) {
    return Binary.fromConstantByteBuffer(buffer).getBytes();
  }

  @SuppressWarnings({"rawtypes", "unchecked"})
  private static void checkCovers(Statistics stated, Statistics found) {
    if (stated.hasNonNullValue() && found.hasNonNullValue()) {
      assertThat(stated.compareMinToValue(found.genericGetMin()))
          .as("%s covers %s", stated, found)
          .isNotPositive();
      assertThat(stated.compareMaxToValue(found.genericGetMax()))
          .as("%s covers %s", stated, found)
          .isNotNegative();
    }
  }

  private static void count(ColumnReader values, Statistics<?> page) {
    if (values.getCurrentDefinitionLevel() < values.getDescriptor().getMaxDefinitionLevel()) {
      page.incrementNumNulls();
      return;
    }
    switch (values.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> page.updateStats(values.getBoolean());
      case INT32 -> page.updateStats(values.getInteger());
      case INT64 -> page.updateStats(values.getLong());
      case FLOAT -> page.updateStats(values.getFloat());
      case DOUBLE -> page.updateStats(values.getDouble());
      default -> page.updateStats(values.getBinary());
    }
  }

  private static List<Object> fields(Group group, List<Type> types) {
    return IntStream.range(0, types.size()).mapToObj(i -> value(group, i, types.get(i))).toList();
  }

  private static Object value(Group parent, int field, Type type) {
    if (parent.getFieldRepetitionCount(field) == 0) {
      return null;
    }
    if (type.isNested()) {
      Group group = parent.getGroup(field, 0);
      return type instanceof StructType
          ? fields(group, type.children())
          : IntStream.range(0, group.getFieldRepetitionCount(0))
              .mapToObj(i -> group.getGroup(0, i))
              .map(
                  item ->
                      type instanceof MapType map
                          ? fields(item, map.entry().children())
                          : value(item, 0, type.children().getFirst()))
              .toList();
    }
    return switch (parent.getType().getType(field).asPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> parent.getBoolean(field, 0);
      case INT32 -> Values.fromLong(type, parent.getInteger(field, 0));
      case INT64 -> Values.fromLong(type, parent.getLong(field, 0));
      case FLOAT -> (double) parent.getFloat(field, 0);
      case DOUBLE -> parent.getDouble(field, 0);
      default -> fromBytes(parent.getBinary(field, 0).getBytes(), type);
    };
  }

  private static Object fromBytes(byte[] bytes, Type type) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    return switch (type) {
      case DecimalType decimal -> new BigDecimal(new BigInteger(bytes), decimal.scale());
      case ScalarType.HUGEINT -> new BigInteger(bytes);
      case ScalarType.UUID -> new UUID(buffer.getLong(), buffer.getLong());
      case ScalarType.INTERVAL ->
          new Interval(
              buffer.order(ByteOrder.LITTLE_ENDIAN).getInt(),
              buffer.getInt(),
              Integer.toUnsignedLong(buffer.getInt()) * 1000);
      case ScalarType.BINARY -> bytes;
      default -> new String(bytes, StandardCharsets.UTF_8);
    };
  }

  /**
   * The library's own factory needs Hadoop. Other tests compare the codecs with other libraries.
   */
  private static final class Codecs implements CompressionCodecFactory {
    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
      throw new UnsupportedOperationException();
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
      return new BytesInputDecompressor() {
        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
          Codec codec = WriteOptions.codec(name.name());
          return codec == null
              ? page
              : BytesInput.from(
                  codec
                      .newDecompressor()
                      .decompress(page.toInputStream().readAllBytes(), size + 1));
        }

        @Override
        public void decompress(ByteBuffer input, int inputSize, ByteBuffer output, int size) {
          throw new UnsupportedOperationException();
        }

        @Override
        public void release() {}
      };
    }

    @Override
    public void release() {}
  }
}
