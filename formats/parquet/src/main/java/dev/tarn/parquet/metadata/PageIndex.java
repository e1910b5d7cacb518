package dev.tarn.parquet.metadata;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.memory.Allocator;
import dev.tarn.parquet.encoding.FormatException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

/** Where the data pages of a column chunk lie, and which rows each has. */
public final class PageIndex {
  private final long[] offsets;

  /** Has one more entry than there are pages: the rows of the whole group. */
  private final long[] firstRows;

  private PageIndex(List<PageLocation> pages, long rows) {
    offsets = pages.stream().mapToLong(PageLocation::getOffset).toArray();
    firstRows =
        LongStream.concat(
                pages.stream().mapToLong(PageLocation::getFirst_row_index), LongStream.of(rows))
            .toArray();
    boolean ordered = firstRows[0] == 0;
    for (int page = 0; page < offsets.length; page++) {
      ordered &=
          firstRows[page] <= firstRows[page + 1]
              && (page == 0 || offsets[page - 1] < offsets[page]);
    }
    FormatException.check(ordered, "the offset index is damaged");
  }

  /** Reads a chunk's index, or returns null if it has none. */
  public static @Nullable PageIndex read(Chunk chunk, long rows, FileBuffer buffer) {
    Chunk.Range range = chunk.offsetIndex();
    if (range == null) {
      return null;
    }
    OffsetIndex index = new OffsetIndex();
    buffer.fetch(range.start(), range.length(), range.length());
    buffer.parse(index, range.start(), range.length(), "the offset index");
    return index.getPage_locationsSize() == 0
        ? null
        : new PageIndex(requireNonNull(index.getPage_locations()), rows);
  }

  public int pageCount() {
    return offsets.length;
  }

  public long offset(int page) {
    return offsets[page];
  }

  /** A page's first row in its group, or for {@link #pageCount()} the number of rows. */
  public long firstRow(int page) {
    return firstRows[page];
  }

  /** The page that has a row of the group. */
  public int pageOf(long row) {
    int found = Arrays.binarySearch(firstRows, 0, offsets.length, row);
    return found >= 0 ? found : ~found - 1;
  }

  /**
   * The bounds of each page of a leaf that is not repeated, or none if the file has no usable ones.
   */
  public List<ValueStatistics> readBounds(
      Footer footer, Node.Leaf leaf, Chunk chunk, FileBuffer buffer, Allocator memory) {
    Chunk.Range range = chunk.columnIndex();
    if (range == null || footer.order(leaf) == SortOrder.NONE) {
      return List.of();
    }
    ColumnIndex index = new ColumnIndex();
    buffer.fetch(range.start(), range.length(), range.length());
    buffer.parse(index, range.start(), range.length(), "the column index");
    int pages = pageCount();
    FormatException.check(
        index.getNull_pagesSize() == pages
            && index.getMin_valuesSize() == pages
            && index.getMax_valuesSize() == pages,
        "the column index and the offset index differ in their pages");
    BoundsDecoder decoder = new BoundsDecoder(memory);
    return IntStream.range(0, pages)
        .mapToObj(page -> footer.calendar().convert(leaf, bounds(index, page, leaf, decoder)))
        .toList();
  }

  private ValueStatistics bounds(
      ColumnIndex index, int page, Node.Leaf leaf, BoundsDecoder decoder) {
    long rows = firstRows[page + 1] - firstRows[page];
    boolean counted = index.getNull_countsSize() == pageCount();
    long nulls =
        counted ? requireNonNull(index.getNull_counts()).get(page) : ValueStatistics.UNKNOWN;
    long nans =
        index.getNan_countsSize() == pageCount()
            ? requireNonNull(index.getNan_counts()).get(page)
            : ValueStatistics.UNKNOWN;
    if (requireNonNull(index.getNull_pages()).get(page)) {
      // With statistics off, parquet-java has called every page a null page, with a count of -1.
      return decoder.decode(
          leaf, null, null, !counted || nulls == rows ? rows : ValueStatistics.UNKNOWN, nans, rows);
    }
    return decoder.decode(
        leaf,
        requireNonNull(index.getMin_values()).get(page),
        requireNonNull(index.getMax_values()).get(page),
        nulls,
        nans,
        rows);
  }
}
