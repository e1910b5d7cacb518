package dev.tarn.parquet.column;

import dev.tarn.parquet.encoding.HybridDecoder;
import dev.tarn.parquet.encoding.PlainDecoder;
import org.jspecify.annotations.Nullable;

/**
 * The decoders of a page that is in memory.
 *
 * @param repetitions null if every repetition level is 0
 * @param definitions null if every entry has a value
 */
record DataPage(
    @Nullable HybridDecoder repetitions, @Nullable HybridDecoder definitions, Contents values) {
  /** The values that are not NULL. */
  sealed interface Contents {
    void skip(int count);
  }

  record Indexes(HybridDecoder decoder, Dictionary dictionary) implements Contents {
    @Override
    public void skip(int count) {
      decoder.skip(count);
    }
  }

  /** PLAIN values, which are stored in the current page of {@code buffer}. */
  record Plain(PlainDecoder decoder, PageBuffer buffer) implements Contents {
    @Override
    public void skip(int count) {
      decoder.skip(count);
    }
  }
}
