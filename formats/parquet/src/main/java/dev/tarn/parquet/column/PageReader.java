package dev.tarn.parquet.column;

import dev.tarn.parquet.encoding.ByteCursor;
import dev.tarn.parquet.encoding.FormatException;
import dev.tarn.parquet.encoding.ValueFormat;
import dev.tarn.parquet.metadata.Chunk;
import dev.tarn.parquet.metadata.FileBuffer;
import dev.tarn.parquet.metadata.Node;
import dev.tarn.parquet.metadata.PageIndex;
import dev.tarn.parquet.metadata.RowGroup;
import dev.tarn.runtime.column.ColumnBuffer;
import java.util.Objects;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/**
 * Walks forward over the data pages of one leaf's chunks. It reads only headers until a page or the
 * dictionary is asked for.
 */
final class PageReader {
  private final Node.Leaf leaf;
  private final ReadContext context;
  private final FileBuffer buffer;
  private final PageLoader loader;
  private final PageOpener opener;
  private final PageBuffer dictionaryPage;
  private final ColumnBuffer dictionarySlots;
  private @Nullable ChunkCursor cursor;

  /** The progress through one chunk. */
  private static final class ChunkCursor {
    final Chunk chunk;
    final long rows;
    long nextHeader;
    long valuesLeft;
    @Nullable Page page;
    @Nullable Page dictionaryPage;
    @Nullable Dictionary dictionary;

    /**
     * The offset index, once {@link #jumpTo} has read it. After a jump the count of values is no
     * longer exact, so the index determines where the chunk ends.
     */
    @Nullable PageIndex index;

    ChunkCursor(Chunk chunk, long rows) {
      this.chunk = chunk;
      this.rows = rows;
      nextHeader = chunk.pages().start();
      valuesLeft = chunk.valueCount();
    }
  }

  PageReader(Node.Leaf leaf, ReadContext context) {
    this.leaf = leaf;
    this.context = context;
    buffer = new FileBuffer(context.file(), context.memory());
    loader = new PageLoader(context, buffer);
    opener = new PageOpener(leaf, context);
    dictionaryPage = new PageBuffer(context.memory());
    dictionarySlots = new ColumnBuffer(context.memory());
  }

  void open(RowGroup group) {
    cursor = new ChunkCursor(group.chunk(leaf), group.rowCount());
  }

  boolean hasNext() {
    ChunkCursor cursor = cursor();
    PageIndex index = cursor.index;
    return index == null
        ? cursor.valuesLeft > 0
        : cursor.nextHeader <= index.offset(index.pageCount() - 1);
  }

  /** Moves to the next data page, and returns the number of entries in its levels. */
  int next() {
    FormatException.check(hasNext(), "the pages have fewer rows than the row group");
    ChunkCursor cursor = cursor();
    Page page = nextPage(cursor);
    while (page.valueCount() == 0) {
      if (page.header().isSetDictionary_page_header()) {
        FormatException.check(cursor.dictionaryPage == null, "there are two dictionaries");
        cursor.dictionaryPage = page;
      }
      page = nextPage(cursor);
    }
    int count = page.valueCount();
    FormatException.check(
        count > 0 && count <= cursor.valuesLeft, "the pages have more values than the footer says");
    cursor.valuesLeft -= count;
    cursor.page = page;
    context.workspace().pagesFound += cursor.chunk.pageCount() == 0 ? 1 : 0;
    return count;
  }

  private Page nextPage(ChunkCursor cursor) {
    // Old writers left the dictionary's header out of the chunk's length, so only the
    // start of each page is checked against it.
    FormatException.check(
        cursor.nextHeader < cursor.chunk.pages().end(), "the pages end before their values do");
    PageHeader header = new PageHeader();
    long body =
        buffer.parse(
            header,
            cursor.nextHeader,
            context.file().size() - cursor.nextHeader,
            "a page's header");
    context.file().checkRange(body, header.getCompressed_page_size());
    cursor.nextHeader = body + header.getCompressed_page_size();
    return new Page(header, body);
  }

  /**
   * Uses the offset index, if there is one, to make the page with {@code row} the next one. It must
   * follow a call of {@link #next()}, which finds the dictionary.
   *
   * @return that page's first row, or -1 if nothing changed
   */
  long jumpTo(long row) {
    ChunkCursor cursor = cursor();
    if (cursor.index == null) {
      cursor.index = PageIndex.read(cursor.chunk, cursor.rows, buffer);
    }
    PageIndex index = cursor.index;
    if (index == null || index.offset(index.pageOf(row)) < cursor.nextHeader) {
      return -1;
    }
    cursor.nextHeader = index.offset(index.pageOf(row));
    return index.firstRow(index.pageOf(row));
  }

  /**
   * Checks that the current page has the rows that the offset index claims, if the index is in use.
   */
  void checkRows(long first, long end) {
    PageIndex index = cursor().index;
    FormatException.check(
        index == null || index.firstRow(index.pageOf(first) + 1) == end,
        "the offset index does not agree with the pages");
  }

  /** The dictionary that the current page refers to, or null if it holds its own values. */
  @Nullable Dictionary dictionary() {
    ChunkCursor cursor = cursor();
    boolean isBoolean = leaf.format().kind() == ValueFormat.Kind.BOOLEAN;
    Encoding encoding = page().encoding();
    if (!isBoolean
        && encoding != Encoding.PLAIN_DICTIONARY
        && encoding != Encoding.RLE_DICTIONARY) {
      return null;
    }
    if (cursor.dictionary == null) {
      long start = System.nanoTime();
      cursor.dictionary =
          isBoolean ? Dictionary.ofBooleans(dictionarySlots) : readDictionary(cursor);
      context.workspace().loadNanos += System.nanoTime() - start;
    }
    return cursor.dictionary;
  }

  /** A chunk of only NULLs may have no dictionary page, which counts as an empty one. */
  private Dictionary readDictionary(ChunkCursor cursor) {
    Page page = cursor.dictionaryPage;
    ByteCursor body =
        page == null
            ? new ByteCursor(dictionaryPage.next(ByteCursor.SLACK), 0, 0)
            : loader.load(cursor.chunk, page, dictionaryPage);
    int size = page == null ? 0 : page.dictionarySize();
    return Dictionary.decode(leaf, body, size, dictionarySlots, context.workspace().extents);
  }

  /** Reads and decompresses the current page. */
  DataPage load() {
    Dictionary dictionary = dictionary();
    long start = System.nanoTime();
    Page page = page();
    DataPage loaded =
        opener.open(page, loader.load(cursor().chunk, page, opener.bodies()), dictionary);
    context.workspace().pagesRead++;
    context.workspace().loadNanos += System.nanoTime() - start;
    return loaded;
  }

  /** Frees the earlier pages that the last batch pointed into. */
  void releaseEarlierPages() {
    opener.releaseEarlierPages();
  }

  private ChunkCursor cursor() {
    return Objects.requireNonNull(cursor);
  }

  private Page page() {
    return Objects.requireNonNull(cursor().page);
  }
}
