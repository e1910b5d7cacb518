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
  private @Nullable Walk walk;

  /** The progress through one chunk. */
  private static final class Walk {
    final Chunk chunk;
    final long rows;
    long nextHeader;
    long valuesLeft;
    @Nullable Page page;
    @Nullable Page dictionaryPage;
    @Nullable Dictionary dictionary;

    /** Set once a jump has used it. From then on it, and not the count of values, tells the end. */
    @Nullable PageIndex index;

    Walk(Chunk chunk, long rows) {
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
    walk = new Walk(group.chunk(leaf), group.rowCount());
  }

  boolean hasNext() {
    Walk walk = walk();
    PageIndex index = walk.index;
    return index == null
        ? walk.valuesLeft > 0
        : walk.nextHeader <= index.offset(index.pageCount() - 1);
  }

  /** Moves to the next data page, and returns the number of entries in its levels. */
  int next() {
    FormatException.check(hasNext(), "the pages have fewer rows than the row group");
    Walk walk = walk();
    Page page = nextPage(walk);
    while (page.valueCount() == 0) {
      if (page.header().isSetDictionary_page_header()) {
        FormatException.check(walk.dictionaryPage == null, "there are two dictionaries");
        walk.dictionaryPage = page;
      }
      page = nextPage(walk);
    }
    int count = page.valueCount();
    FormatException.check(
        count > 0 && count <= walk.valuesLeft, "the pages have more values than the footer says");
    walk.valuesLeft -= count;
    walk.page = page;
    context.workspace().pagesFound += walk.chunk.pageCount() == 0 ? 1 : 0;
    return count;
  }

  private Page nextPage(Walk walk) {
    // Old writers left the dictionary's header out of the chunk's length, so it bounds only the
    // starts.
    FormatException.check(
        walk.nextHeader < walk.chunk.pages().end(), "the pages end before their values do");
    PageHeader header = new PageHeader();
    long body =
        buffer.parse(
            header, walk.nextHeader, context.file().size() - walk.nextHeader, "a page's header");
    context.file().checkRange(body, header.getCompressed_page_size());
    walk.nextHeader = body + header.getCompressed_page_size();
    return new Page(header, body);
  }

  /**
   * Uses the offset index, if there is one, to make the page with {@code row} the next one. It must
   * follow a call of {@link #next()}, which finds the dictionary.
   *
   * @return that page's first row, or -1 if nothing changed
   */
  long jumpTo(long row) {
    Walk walk = walk();
    if (walk.index == null) {
      walk.index = PageIndex.read(walk.chunk, walk.rows, buffer);
    }
    PageIndex index = walk.index;
    if (index == null || index.offset(index.pageOf(row)) < walk.nextHeader) {
      return -1;
    }
    walk.nextHeader = index.offset(index.pageOf(row));
    return index.firstRow(index.pageOf(row));
  }

  /**
   * Checks the offset index, once it is in use, against the rows that the current page turned out
   * to have.
   */
  void checkRows(long first, long end) {
    PageIndex index = walk().index;
    FormatException.check(
        index == null || index.firstRow(index.pageOf(first) + 1) == end,
        "the offset index does not agree with the pages");
  }

  /** The dictionary that the current page refers to, or null if it holds its own values. */
  @Nullable Dictionary dictionary() {
    Walk walk = walk();
    boolean isBoolean = leaf.format().kind() == ValueFormat.Kind.BOOLEAN;
    Encoding encoding = page().encoding();
    if (!isBoolean
        && encoding != Encoding.PLAIN_DICTIONARY
        && encoding != Encoding.RLE_DICTIONARY) {
      return null;
    }
    if (walk.dictionary == null) {
      long start = System.nanoTime();
      walk.dictionary = isBoolean ? Dictionary.ofBooleans(dictionarySlots) : readDictionary(walk);
      context.workspace().loadNanos += System.nanoTime() - start;
    }
    return walk.dictionary;
  }

  /** A chunk of only NULLs may have no dictionary page, which counts as an empty one. */
  private Dictionary readDictionary(Walk walk) {
    Page page = walk.dictionaryPage;
    ByteCursor body =
        page == null
            ? new ByteCursor(dictionaryPage.next(ByteCursor.SLACK), 0, 0)
            : loader.load(walk.chunk, page, dictionaryPage);
    int size = page == null ? 0 : page.dictionarySize();
    return Dictionary.decode(leaf, body, size, dictionarySlots, context.workspace().extents);
  }

  /** Reads and decompresses the current page. */
  DataPage load() {
    Dictionary dictionary = dictionary();
    long start = System.nanoTime();
    Page page = page();
    DataPage loaded =
        opener.open(page, loader.load(walk().chunk, page, opener.bodies()), dictionary);
    context.workspace().pagesRead++;
    context.workspace().loadNanos += System.nanoTime() - start;
    return loaded;
  }

  /** Frees the earlier pages that the last batch pointed into. */
  void releaseEarlierPages() {
    opener.releaseEarlierPages();
  }

  private Walk walk() {
    return Objects.requireNonNull(walk);
  }

  private Page page() {
    return Objects.requireNonNull(walk().page);
  }
}
