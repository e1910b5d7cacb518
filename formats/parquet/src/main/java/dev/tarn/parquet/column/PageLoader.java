package dev.tarn.parquet.column;

import dev.tarn.api.TarnException;
import dev.tarn.compression.Codec;
import dev.tarn.parquet.encoding.ByteCursor;
import dev.tarn.parquet.encoding.FormatException;
import dev.tarn.parquet.metadata.Chunk;
import dev.tarn.parquet.metadata.FileBuffer;
import java.lang.foreign.MemorySegment;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/** Reads, verifies and decompresses the bodies of one column's pages. */
final class PageLoader {
  /** Pages below this size are read several at a time. */
  private static final int READ_AHEAD = 32 << 10;

  private final ReadContext context;
  private final FileBuffer buffer;

  PageLoader(ReadContext context, FileBuffer buffer) {
    this.context = context;
    this.buffer = buffer;
  }

  /** Loads a page's body, which is its levels followed by its values. */
  ByteCursor load(Chunk chunk, Page source, PageBuffer target) {
    PageHeader header = source.header();
    int stored = header.getCompressed_page_size();
    int size = header.getUncompressed_page_size();
    DataPageHeaderV2 second = header.getData_page_header_v2();
    long levels =
        second == null
            ? 0
            : (long) second.getRepetition_levels_byte_length()
                + second.getDefinition_levels_byte_length();
    Codec codec =
        second == null || second.isIs_compressed() ? Workspace.codec(chunk.codec()) : null;

    FormatException.check(
        levels >= 0 && levels <= stored && levels <= size, "a page's header has impossible sizes");
    FormatException.check(
        codec == null
            ? size == stored
            : size - levels <= codec.maxOutputLength(stored - (int) levels),
        "a page claims a size that its bytes cannot have");
    MemorySegment page = target.next((long) size + ByteCursor.SLACK);
    if (codec == Codec.SNAPPY
        && stored >= 2 * LazySnappyPage.PIECE
        && isPlainWithNoChecksum(header)) {
      return new ByteCursor(
          page, 0, size, new LazySnappyPage(context, source.body(), stored, page.asSlice(0, size)));
    }
    MemorySegment body = read(chunk, source.body(), stored, codec == null ? page : null);
    verify(header, body);
    if (body.address() != page.address()) {
      MemorySegment.copy(body, 0, page, 0, codec == null ? size : levels);
    }
    if (codec != null && size > levels) {
      decompress(codec, body, (int) levels, page, size);
    }
    return new ByteCursor(page, 0, size);
  }

  private static boolean isPlainWithNoChecksum(PageHeader header) {
    DataPageHeader first = header.getData_page_header();
    return first != null
        && !header.isSetData_page_header_v2()
        && first.getEncoding() == Encoding.PLAIN
        && !header.isSetCrc();
  }

  private MemorySegment read(
      Chunk chunk, long position, int length, @Nullable MemorySegment preferred) {
    if (length < READ_AHEAD || buffer.holds(position, length)) {
      long offset =
          buffer.fetch(position, length, Math.min(READ_AHEAD, chunk.pages().end() - position));
      return buffer.bytes().asSlice(offset, length);
    }
    MemorySegment body = preferred == null ? context.workspace().compressed(length) : preferred;
    context.file().read(position, length, body);
    return body.asSlice(0, length);
  }

  private static void verify(PageHeader header, MemorySegment body) {
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(body.asByteBuffer());
      FormatException.check(
          (int) checksum.getValue() == header.getCrc(), "a page's checksum is wrong");
    }
  }

  private void decompress(
      Codec codec, MemorySegment body, int levels, MemorySegment page, int size) {
    try {
      context
          .workspace()
          .decompressor(codec)
          .decompress(body, levels, (int) body.byteSize() - levels, page, levels, size - levels);
    } catch (TarnException e) {
      throw undecodable(e);
    }
  }

  static FormatException undecodable(TarnException cause) {
    return new FormatException(
        cause.state(), "a page cannot be decompressed. " + cause.getMessage());
  }
}
