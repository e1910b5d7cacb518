package dev.tarn.compression;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;

/** The compression formats. */
public enum Codec {
  SNAPPY(22),
  ZSTD(1 << 15),
  /** One LZ4 block. */
  LZ4_RAW(255),
  /** LZ4 blocks in Hadoop's frames, or else one bare block, as old Parquet writers left it. */
  LZ4_HADOOP(255),
  GZIP(1032),
  BROTLI(1 << 23);

  private final long maxRatio;

  Codec(long maxRatio) {
    this.maxRatio = maxRatio;
  }

  /** The most that so many bytes can expand to, to check a claimed size before allocating it. */
  public long maxOutputLength(int inputLength) {
    return inputLength * maxRatio;
  }

  /** A decompressor for one thread. It is cheap to make, and needs no closing. */
  public Decompressor newDecompressor() {
    if (this != SNAPPY) {
      throw TarnException.unsupported("The codec " + this);
    }
    return new SnappyDecompressor();
  }

  TarnException damaged(String cause) {
    return new TarnException(SqlState.DATA_CORRUPTED, "Damaged " + this + " data: " + cause);
  }
}
