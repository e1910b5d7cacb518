package dev.tarn.tpch;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;

/** Sets parquet-java's writer up for one table, so that it never loads Hadoop. */
final class TableWriterBuilder<E extends TpchEntity>
    extends ParquetWriter.Builder<E, TableWriterBuilder<E>> {

  private final TpchTable<E> table;
  private final FileStyle style;

  TableWriterBuilder(Path file, TpchTable<E> table, FileStyle style) {
    super(new LocalOutputFile(file));
    this.style = style;
    this.table = table;
    withConf(new PlainParquetConfiguration());
    withCodecFactory(new Compression(style));
    withCompressionCodec(style.codec());
    withWriteMode(ParquetFileWriter.Mode.OVERWRITE);
    withRowGroupRowCountLimit(style.rowGroupRows());
  }

  @Override
  protected TableWriterBuilder<E> self() {
    return this;
  }

  @Override
  protected WriteSupport<E> getWriteSupport(ParquetConfiguration configuration) {
    return new RowWriter<>(table, style.optional());
  }

  @Override
  @SuppressWarnings("deprecation") // Abstract, so it must be here.
  protected WriteSupport<E> getWriteSupport(Configuration configuration) {
    return new RowWriter<>(table, style.optional());
  }

  /** The library's own factory needs Hadoop even to leave pages as they are. */
  private record Compression(FileStyle style)
      implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
      return this;
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
      throw new UnsupportedOperationException("A writer decompresses nothing");
    }

    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      return BytesInput.from(style.compressor().apply(page.toInputStream().readAllBytes()));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return style.codec();
    }

    @Override
    public void release() {}
  }
}
