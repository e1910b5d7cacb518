package dev.tarn.parquet.write;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.compression.Codec;
import dev.tarn.compression.Compressor;
import dev.tarn.runtime.memory.HeapCharge;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Puts pages together and compresses them, for all columns of one row group. Its arrays hold one
 * page at a time. It has them only while it works, since a thread may have many row groups open.
 */
final class PagePacker {
  /** Arrays for a page above this size, which one huge value makes, are not kept. */
  private static final int LARGEST_KEPT = 4 << 20;

  /** The page and its compressed form, each with room to spare. */
  private static final long HEAP_PER_BYTE = 3;

  private static final ThreadLocal<Tools> TOOLS = ThreadLocal.withInitial(Tools::new);

  /** What a thread lends to one packer after another. */
  private static final class Tools {
    final Map<Codec, Compressor> compressors = new EnumMap<>(Codec.class);
    byte[] page = {};
    byte[] compressed = {};
    char[] codes = {};
  }

  /**
   * A page as the file holds it.
   *
   * @param rawBytes its size if it were not compressed
   */
  record Packed(MemorySegment bytes, long rawBytes) {}

  private final @Nullable Codec codec;
  private final Allocator memory;
  private final HeapCharge hugePage;
  private final CRC32 checksum = new CRC32();
  private Tools tools = new Tools();
  private int length;

  PagePacker(@Nullable Codec codec, Allocator memory) {
    this.codec = codec;
    hugePage = new HeapCharge(memory);
    this.memory = memory;
  }

  /** Frees this thread's arrays, for a thread that may be the application's and live on. */
  static void dropTools() {
    TOOLS.remove();
  }

  /** Runs steps that leave no page begun, with this thread's arrays. */
  void during(Runnable steps) {
    Tools own = tools;
    tools = TOOLS.get();
    try {
      steps.run();
    } finally {
      if (tools.page.length > LARGEST_KEPT) {
        dropTools();
      }
      hugePage.shrinkTo(0);
      tools = own;
    }
  }

  /** An array for so many codes, as {@link HybridEncoder} wants it. */
  char[] codes(int count) {
    if (tools.codes.length < count + 8) {
      tools.codes = new char[count + count / 2 + 8];
    }
    return tools.codes;
  }

  /** Adds levels after their length. If there are none, all {@code count} have the highest. */
  void addLevels(Codes levels, int count, int highest) {
    reserve(HybridEncoder.maxBytes(count));
    int width = HybridEncoder.width(highest);
    int start = length + Integer.BYTES;
    if (levels.count() == 0) {
      length = HybridEncoder.putRun(highest, count, width, tools.page, start);
    } else {
      levels.fillTo(count, highest);
      levels.copyTo(codes(count), 0, count);
      length = HybridEncoder.encode(tools.codes, count, width, tools.page, start);
    }
    ByteBuffer.wrap(tools.page)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(start - Integer.BYTES, length - start);
  }

  /** Removes what was added, and returns it. */
  MemorySegment take(Allocator keeper) {
    MemorySegment taken = keeper.allocate(length);
    MemorySegment.copy(tools.page, 0, taken, Slots.BYTE, 0, length);
    length = 0;
    return taken;
  }

  /** How many bytes were added. */
  int length() {
    return length;
  }

  void add(MemorySegment bytes, int count) {
    reserve(count);
    MemorySegment.copy(bytes, Slots.BYTE, 0, tools.page, length, count);
    length += count;
  }

  /** Adds bytes that are 0 or 1 as bits. */
  void addBits(MemorySegment flags, int count) {
    int start = length;
    add(flags, count);
    Arrays.fill(tools.page, length, length + Long.BYTES, (byte) 0);
    length = start;
    for (int at = start; at < start + count; at += Long.BYTES) {
      tools.page[length++] =
          (byte) (((long) HybridEncoder.WORDS.get(tools.page, at) * 0x0102040810204080L) >>> 56);
    }
  }

  /** Adds the first of {@link #codes} as dictionary indexes. */
  void addIndexes(int count, int largest) {
    reserve(HybridEncoder.maxBytes(count));
    int width = HybridEncoder.width(Math.max(1, largest));
    tools.page[length] = (byte) width;
    length = HybridEncoder.encode(tools.codes, count, width, tools.page, length + 1);
  }

  private void reserve(int bytes) {
    int needed = length + bytes + Compressor.SLACK;
    if (tools.page.length < needed) {
      if (needed > LARGEST_KEPT) {
        hugePage.cover(HEAP_PER_BYTE * needed);
      }
      tools.page = Arrays.copyOf(tools.page, needed + needed / 4);
    }
  }

  Packed packData(int entries, Encoding encoding) {
    memory.checkCancelled();
    return pack(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(entries, encoding, Encoding.RLE, Encoding.RLE)));
  }

  Packed packDictionary(int entries) {
    return pack(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(entries, Encoding.PLAIN)));
  }

  private Packed pack(PageHeader header) {
    byte[] body = tools.page;
    int size = length;
    if (codec != null) {
      if (tools.compressed.length < Compressor.maxOutputLength(length)) {
        tools.compressed = new byte[Compressor.maxOutputLength(tools.page.length)];
      }
      body = tools.compressed;
      size =
          tools
              .compressors
              .computeIfAbsent(codec, Codec::newCompressor)
              .compress(tools.page, length, body);
    }
    checksum.reset();
    checksum.update(body, 0, size);
    header
        .setUncompressed_page_size(length)
        .setCompressed_page_size(size)
        .setCrc((int) checksum.getValue());
    byte[] head = Thrift.bytes(header);
    MemorySegment bytes = memory.allocate(head.length + size).asSlice(0, head.length + size);
    MemorySegment.copy(head, 0, bytes, Slots.BYTE, 0, head.length);
    MemorySegment.copy(body, 0, bytes, Slots.BYTE, head.length, size);
    Packed packed = new Packed(bytes, head.length + length);
    length = 0;
    return packed;
  }
}
