package dev.tarn.parquet;

import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes files with parquet-java, and edits them into those that no ordinary writer makes. */
final class Fixtures {
  private Fixtures() {}

  /** Writes a file whose schema has these fields, with one row for each action. */
  @SafeVarargs
  static Path write(Path file, String fields, Consumer<Group>... rows) {
    return write(file, fields, _ -> {}, rows.length, (group, row) -> rows[row].accept(group));
  }

  static Path write(
      Path file,
      String fields,
      Consumer<ExampleParquetWriter.Builder> settings,
      int rows,
      BiConsumer<Group, Integer> fill) {
    MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    ExampleParquetWriter.Builder builder =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(schema)
            .withConf(new PlainParquetConfiguration())
            .withCodecFactory(new Codecs())
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withMinRowCountForPageSizeCheck(1);
    settings.accept(builder);
    try {
      Files.createDirectories(file.getParent());
      try (ParquetWriter<Group> writer = builder.build()) {
        for (int row = 0; row < rows; row++) {
          Group group = new SimpleGroup(schema);
          fill.accept(group, row);
          writer.write(group);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file;
  }

  /** A file with the one column {@code id}, which counts from {@code first}. */
  static Path writeIds(Path file, long first, int rows) {
    return write(
        file, "required int64 id;", _ -> {}, rows, (group, row) -> group.add(0, first + row));
  }

  static void editFooter(Path file, Consumer<FileMetaData> edit) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int start = footerStart(bytes);
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(bytes, start, bytes.length));
    edit.accept(footer);
    ByteArrayOutputStream edited = new ByteArrayOutputStream();
    edited.write(bytes, 0, start);
    Util.writeFileMetaData(footer, edited);
    edited.write(
        ByteBuffer.allocate(4)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(edited.size() - start)
            .array());
    edited.write(bytes, bytes.length - 4, 4);
    Files.write(file, edited.toByteArray());
  }

  static int footerStart(byte[] bytes) {
    return bytes.length
        - 8
        - ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
  }

  /** The first column's chunk in a row group. */
  static ColumnMetaData chunk(FileMetaData footer, int group) {
    return footer.getRow_groups().get(group).getColumns().getFirst().getMeta_data();
  }

  /** The library's own factory needs Hadoop. */
  private static final class Codecs implements CompressionCodecFactory {
    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
      return new Compressor(codec);
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void release() {}
  }

  private record Compressor(CompressionCodecName getCodecName)
      implements CompressionCodecFactory.BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      if (getCodecName != CompressionCodecName.SNAPPY) {
        return page;
      }
      byte[] input = page.toInputStream().readAllBytes();
      SnappyJavaCompressor snappy = new SnappyJavaCompressor();
      byte[] output = new byte[snappy.maxCompressedLength(input.length)];
      return BytesInput.from(
          output, 0, snappy.compress(input, 0, input.length, output, 0, output.length));
    }

    @Override
    public void release() {}
  }
}
