package dev.tarn.parquet.write;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.compression.Codec;
import dev.tarn.compression.Compressor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Puts pages together and compresses them, for all columns of one row group. Its arrays hold one
 * page at a time.
 */
final class PagePacker {
  /**
   * A page as the file holds it.
   *
   * @param rawBytes its size if it were not compressed
   */
  record Packed(MemorySegment bytes, long rawBytes) {}

  private final @Nullable Compressor compressor;
  private final Allocator memory;
  private final CRC32 checksum = new CRC32();
  private byte[] page = {};
  private byte[] compressed = {};
  private char[] codes = {};
  private int length;

  PagePacker(@Nullable Codec codec, Allocator memory) {
    compressor = codec == null ? null : codec.newCompressor();
    this.memory = memory;
  }

  /** An array for so many codes, as {@link HybridEncoder} wants it. */
  char[] codes(int count) {
    if (codes.length < count + 8) {
      codes = new char[count + count / 2 + 8];
    }
    return codes;
  }

  /** Adds levels after their length. If there are none, all {@code count} have the highest. */
  void addLevels(Codes levels, int count, int highest) {
    reserve(HybridEncoder.maxBytes(count));
    int width = HybridEncoder.width(highest);
    int start = length + Integer.BYTES;
    if (levels.count() == 0) {
      length = HybridEncoder.putRun(highest, count, width, page, start);
    } else {
      levels.fillTo(count, highest);
      levels.copyTo(codes(count), 0, count);
      length = HybridEncoder.encode(codes, count, width, page, start);
    }
    ByteBuffer.wrap(page)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(start - Integer.BYTES, length - start);
  }

  /** Removes what was added, and returns it. */
  byte[] take() {
    byte[] taken = Arrays.copyOf(page, length);
    length = 0;
    return taken;
  }

  void add(byte[] bytes) {
    reserve(bytes.length);
    System.arraycopy(bytes, 0, page, length, bytes.length);
    length += bytes.length;
  }

  void add(MemorySegment bytes, int count) {
    reserve(count);
    MemorySegment.copy(bytes, Slots.BYTE, 0, page, length, count);
    length += count;
  }

  /** Adds bytes that are 0 or 1 as bits. */
  void addBits(MemorySegment flags, int count) {
    int start = length;
    add(flags, count);
    Arrays.fill(page, length, length + Long.BYTES, (byte) 0);
    length = start;
    for (int at = start; at < start + count; at += Long.BYTES) {
      page[length++] =
          (byte) (((long) HybridEncoder.WORDS.get(page, at) * 0x0102040810204080L) >>> 56);
    }
  }

  /** Adds the first of {@link #codes} as dictionary indexes. */
  void addIndexes(int count, int largest) {
    reserve(HybridEncoder.maxBytes(count));
    int width = HybridEncoder.width(Math.max(1, largest));
    page[length] = (byte) width;
    length = HybridEncoder.encode(codes, count, width, page, length + 1);
  }

  private void reserve(int bytes) {
    int needed = length + bytes + Compressor.SLACK;
    if (page.length < needed) {
      page = Arrays.copyOf(page, needed + needed / 4);
    }
  }

  Packed packData(int entries, Encoding encoding) {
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
    byte[] body = page;
    int size = length;
    if (compressor != null) {
      if (compressed.length < Compressor.maxOutputLength(length)) {
        compressed = new byte[Compressor.maxOutputLength(page.length)];
      }
      body = compressed;
      size = compressor.compress(page, length, body);
    }
    checksum.reset();
    checksum.update(body, 0, size);
    header
        .setUncompressed_page_size(length)
        .setCompressed_page_size(size)
        .setCrc((int) checksum.getValue());
    byte[] head = Thrift.bytes(header, Util::writePageHeader);
    MemorySegment bytes = memory.allocate(head.length + size).asSlice(0, head.length + size);
    MemorySegment.copy(head, 0, bytes, Slots.BYTE, 0, head.length);
    MemorySegment.copy(body, 0, bytes, Slots.BYTE, head.length, size);
    Packed packed = new Packed(bytes, head.length + length);
    length = 0;
    return packed;
  }
}
