package dev.tarn.parquet.write;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.compression.Codec;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How files are written.
 *
 * @param codec null for no compression
 * @param fileBytes a file ends with the row group that brings it to this size
 * @param keyValues the keys and values in each file's footer
 */
public record WriteOptions(@Nullable Codec codec, long fileBytes, Map<String, String> keyValues) {
  public WriteOptions(@Nullable Codec codec, long fileBytes) {
    this(codec, fileBytes, Map.of());
  }

  public WriteOptions withKeyValues(Map<String, String> others) {
    return new WriteOptions(codec, fileBytes, others);
  }

  /** The codec with a name that COPY or a table's properties give, or null for none. */
  public static @Nullable Codec codec(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "uncompressed", "none" -> null;
      case "snappy" -> Codec.SNAPPY;
      case "zstd" -> Codec.ZSTD;
      case "gzip" -> Codec.GZIP;
      default ->
          throw new TarnException(
              SqlState.NOT_SUPPORTED,
              "Cannot write the compression \"%s\", only snappy, zstd, gzip and uncompressed"
                  .formatted(name));
    };
  }
}
