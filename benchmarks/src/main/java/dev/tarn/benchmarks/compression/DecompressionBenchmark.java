package dev.tarn.benchmarks.compression;

import dev.tarn.compression.Codec;
import dev.tarn.compression.Decompressor;
import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.lz4.Lz4NativeCompressor;
import io.airlift.compress.v3.lz4.Lz4NativeDecompressor;
import io.airlift.compress.v3.snappy.SnappyNativeCompressor;
import io.airlift.compress.v3.snappy.SnappyNativeDecompressor;
import io.airlift.compress.v3.zstd.ZstdNativeCompressor;
import io.airlift.compress.v3.zstd.ZstdNativeDecompressor;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One PLAIN page of 1 MB from a column of TPC-H's lineitem. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class DecompressionBenchmark {
  private static final int PAGE_BYTES = 1 << 20;

  /** What a page holds. */
  public enum Page {
    SORTED_KEYS,
    RANDOM_KEYS,
    PRICES,
    COMMENTS
  }

  @Param({"SNAPPY", "ZSTD", "LZ4_RAW"})
  public Codec codec;

  @Param public Page page;

  private MemorySegment input;
  private MemorySegment output;
  private Decompressor tarn;
  private io.airlift.compress.v3.Decompressor library;

  @Setup
  public void compress() {
    switch (codec) {
      case SNAPPY -> use(new SnappyNativeCompressor(), new SnappyNativeDecompressor());
      case ZSTD -> use(new ZstdNativeCompressor(), new ZstdNativeDecompressor());
      default -> use(new Lz4NativeCompressor(), new Lz4NativeDecompressor());
    }
  }

  private void use(Compressor compressor, io.airlift.compress.v3.Decompressor decompressor) {
    Arena arena = Arena.ofAuto();
    output = arena.allocateFrom(ValueLayout.JAVA_BYTE, values());
    MemorySegment room = arena.allocate(compressor.maxCompressedLength(PAGE_BYTES));
    input = room.asSlice(0, compressor.compress(output, room));
    tarn = codec.newDecompressor();
    library = decompressor;
  }

  private byte[] values() {
    ByteBuffer values = ByteBuffer.allocate(2 * PAGE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    Iterator<LineItem> rows = new LineItemGenerator(1, 1, 1).iterator();
    while (values.position() < PAGE_BYTES) {
      LineItem row = rows.next();
      switch (page) {
        case SORTED_KEYS -> values.putLong(row.orderKey());
        case RANDOM_KEYS -> values.putLong(row.partKey());
        case PRICES -> values.putLong(row.extendedPriceInCents());
        case COMMENTS ->
            values
                .putInt(row.comment().length())
                .put(row.comment().getBytes(StandardCharsets.UTF_8));
      }
    }
    return Arrays.copyOf(values.array(), PAGE_BYTES);
  }

  @Benchmark
  public void tarn() {
    tarn.decompress(input, 0, (int) input.byteSize(), output, 0, PAGE_BYTES);
  }

  @Benchmark
  public int nativeLibrary() {
    return library.decompress(input, output);
  }
}
