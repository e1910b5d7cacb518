package dev.tarn.tpch;

import java.util.function.UnaryOperator;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * How parquet-java lays a table out. A row group ends at 128 MB, or at {@code rowGroupRows}.
 *
 * @param compressor compresses one page with {@code codec}
 * @param optional whether the columns may hold NULL, although none does
 */
public record FileStyle(
    CompressionCodecName codec,
    UnaryOperator<byte[]> compressor,
    int rowGroupRows,
    boolean optional) {
  public static final FileStyle UNCOMPRESSED =
      new FileStyle(CompressionCodecName.UNCOMPRESSED, UnaryOperator.identity(), 122_880, false);
}
