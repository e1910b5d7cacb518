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
 * Builds and compresses the pages of all columns of one row group, one page at a time. It borrows
 * its arrays from the current thread only while it works, because a thread may have many row groups
 * open.
 */
final class PagePacker {
  /** Arrays that have grown beyond this size, for one huge value, are not kept for reuse. */
  private static final int LARGEST_KEPT = 4 << 20;

  /**
   * The heap for each byte of a page. It covers the page and its compressed form, each with spare
   * room.
   */
  private static final long HEAP_PER_BYTE = 3;

  private static final ThreadLocal<Buffers> BUFFERS = ThreadLocal.withInitial(Buffers::new);

  /** The arrays and compressors that all packers on one thread reuse. */
  private static final class Buffers {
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
  private Buffers buffers = new Buffers();
  private int length;

  PagePacker(@Nullable Codec codec, Allocator memory) {
    this.codec = codec;
    hugePage = new HeapCharge(memory);
    this.memory = memory;
  }

  /**
   * Frees this thread's arrays. Call it on an application's thread, which may live long after the
   * write.
   */
  static void releaseThreadBuffers() {
    BUFFERS.remove();
  }

  /** Runs an action with this thread's arrays. The action must finish every page that it begins. */
  void withThreadBuffers(Runnable steps) {
    Buffers own = buffers;
    buffers = BUFFERS.get();
    try {
      steps.run();
    } finally {
      if (buffers.page.length > LARGEST_KEPT) {
        releaseThreadBuffers();
      }
      hugePage.shrinkTo(0);
      buffers = own;
    }
  }

  /** An array for {@code count} codes, with the spare room that {@link HybridEncoder} needs. */
  char[] codes(int count) {
    if (buffers.codes.length < count + 8) {
      buffers.codes = new char[count + count / 2 + 8];
    }
    return buffers.codes;
  }

  /**
   * Adds levels, preceded by their length. An empty {@code levels} means that all {@code count}
   * entries have the highest level.
   */
  void addLevels(CodeBuffer levels, int count, int highest) {
    reserve(HybridEncoder.maxBytes(count));
    int width = HybridEncoder.width(highest);
    int start = length + Integer.BYTES;
    if (levels.count() == 0) {
      length = HybridEncoder.putRun(highest, count, width, buffers.page, start);
    } else {
      levels.fillTo(count, highest);
      levels.copyTo(codes(count), 0, count);
      length = HybridEncoder.encode(buffers.codes, count, width, buffers.page, start);
    }
    ByteBuffer.wrap(buffers.page)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(start - Integer.BYTES, length - start);
  }

  /** Removes what was added, and returns it. */
  MemorySegment take(Allocator owner) {
    MemorySegment taken = owner.allocate(length);
    MemorySegment.copy(buffers.page, 0, taken, Slots.BYTE, 0, length);
    length = 0;
    return taken;
  }

  /** How many bytes were added. */
  int length() {
    return length;
  }

  void add(MemorySegment bytes, int count) {
    reserve(count);
    MemorySegment.copy(bytes, Slots.BYTE, 0, buffers.page, length, count);
    length += count;
  }

  /** Adds bytes that are 0 or 1 as bits. */
  void addBits(MemorySegment flags, int count) {
    int start = length;
    add(flags, count);
    Arrays.fill(buffers.page, length, length + Long.BYTES, (byte) 0);
    length = start;
    for (int at = start; at < start + count; at += Long.BYTES) {
      buffers.page[length++] =
          (byte) (((long) HybridEncoder.WORDS.get(buffers.page, at) * 0x0102040810204080L) >>> 56);
    }
  }

  /** Adds the first {@code count} values of {@link #codes} as dictionary indexes. */
  void addIndexes(int count, int largest) {
    reserve(HybridEncoder.maxBytes(count));
    int width = HybridEncoder.width(Math.max(1, largest));
    buffers.page[length] = (byte) width;
    length = HybridEncoder.encode(buffers.codes, count, width, buffers.page, length + 1);
  }

  private void reserve(int bytes) {
    int needed = length + bytes + Compressor.SLACK;
    if (buffers.page.length < needed) {
      if (needed > LARGEST_KEPT) {
        hugePage.cover(HEAP_PER_BYTE * needed);
      }
      buffers.page = Arrays.copyOf(buffers.page, needed + needed / 4);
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
    byte[] body = buffers.page;
    int size = length;
    if (codec != null) {
      if (buffers.compressed.length < Compressor.maxOutputLength(length)) {
        buffers.compressed = new byte[Compressor.maxOutputLength(buffers.page.length)];
      }
      body = buffers.compressed;
      size =
          buffers
              .compressors
              .computeIfAbsent(codec, Codec::newCompressor)
              .compress(buffers.page, length, body);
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
