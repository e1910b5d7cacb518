package dev.tarn.parquet.column;

import dev.tarn.api.column.Column;
import dev.tarn.parquet.encoding.FormatException;
import dev.tarn.parquet.encoding.HybridDecoder;
import dev.tarn.parquet.metadata.Node;
import dev.tarn.parquet.metadata.RowGroup;
import dev.tarn.runtime.column.ColumnBuffer;
import dev.tarn.runtime.scan.Selection;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the levels and values of a leaf inside a nested column, by whole rows. */
public final class LevelReader implements Assembler {
  /** How many repetition levels are decoded ahead, to find where rows end. */
  private static final int LOOKAHEAD = 512;

  private final Node.Leaf leaf;
  private final Workspace workspace;
  private final PageReader pages;
  private final ValueCollector values;
  private final Levels levels;
  private final ColumnBuffer output;
  private final int[] repetitions = new int[LOOKAHEAD + HybridDecoder.OVERRUN];
  private @Nullable DataPage page;

  /** The entries of the current page that are not yet in {@link #repetitions}. */
  private int entriesLeft;

  private int next;
  private int buffered;

  /** How many rows of the group have been started. */
  private long position;

  private long groupRows;

  public LevelReader(Node.Leaf leaf, ReadContext context) {
    this.leaf = leaf;
    workspace = context.workspace();
    pages = new PageReader(leaf, context);
    values = new ValueCollector(leaf, context);
    levels = new Levels(context.memory());
    output = new ColumnBuffer(context.memory());
  }

  void open(RowGroup group) {
    pages.open(group);
    groupRows = group.rowCount();
    position = 0;
    leavePage(0);
  }

  /** Reads the entries of some consecutive rows. */
  void read(long firstRow, int rows) {
    pages.releaseEarlierPages();
    skipPages(firstRow);
    consume(firstRow, false);
    levels.clear();
    values.start(false);
    consume(firstRow + rows, true);
    FormatException.check(
        position < groupRows || next == buffered, "the pages have more rows than the row group");
  }

  Levels levels() {
    return levels;
  }

  @Override
  public Column assemble(int slots) {
    return values.finish(slots, levels.validity(leaf.place(), slots, output));
  }

  /**
   * Moves to the page that holds a row. Earlier pages are not loaded if their row counts are known.
   */
  private void skipPages(long row) {
    if (position == 0 && entriesLeft == 0) {
      leavePage(pages.next());
    }
    if (leaf.place().repetition() == 0) {
      while (position + buffered - next + entriesLeft <= row) {
        position += buffered - next + entriesLeft;
        leavePage(pages.next());
      }
    } else if (row > position) {
      long landed = pages.jumpTo(row);
      if (landed >= 0) {
        FormatException.check(landed >= position, "the offset index does not agree with the pages");
        position = landed;
        leavePage(pages.next());
      }
    }
  }

  private void leavePage(int entriesOfNext) {
    page = null;
    entriesLeft = entriesOfNext;
    next = 0;
    buffered = 0;
  }

  /** Takes all entries before the row {@code endRow}. A row may go on in the next page. */
  private void consume(long endRow, boolean keep) {
    boolean repeated = leaf.place().repetition() > 0;
    while ((position < endRow || repeated) && (next < buffered || refill())) {
      int end = next;
      long started = position;
      for (; end < buffered && (repetitions[end] != 0 || started < endRow); end++) {
        started += repetitions[end] == 0 ? 1 : 0;
      }
      FormatException.check(
          keep || position > 0 || repetitions[next] == 0,
          "the first page starts in the middle of a row");
      take(end - next, keep);
      position = started;
      next = end;
      if (end < buffered) {
        break;
      }
    }
    FormatException.check(position == endRow, "the pages have fewer rows than the row group");
  }

  private boolean refill() {
    if (entriesLeft == 0) {
      if (!pages.hasNext()) {
        return false;
      }
      leavePage(pages.next());
    }
    if (page == null) {
      page = pages.load();
    }
    next = 0;
    buffered = Math.min(entriesLeft, LOOKAHEAD);
    entriesLeft -= buffered;
    HybridDecoder decoder = page.repetitions();
    if (decoder != null) {
      decoder.read(repetitions, buffered);
    }
    return true;
  }

  private void take(int count, boolean keep) {
    DataPage source = Objects.requireNonNull(page);
    int[] definitions = workspace.numbers;
    int most = leaf.place().defined();
    HybridDecoder decoder = source.definitions();
    if (decoder == null) {
      Arrays.fill(definitions, 0, count, most);
    } else {
      decoder.read(definitions, count);
    }
    int defined = 0;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      defined += definitions[i] == most ? 1 : 0;
      signs |= (most - definitions[i]) | (leaf.place().repetition() - repetitions[next + i]);
    }
    FormatException.check(signs >= 0, "a page has a level that is deeper than the schema");
    if (keep) {
      levels.append(repetitions, next, definitions, count);
      values.append(source.values(), Selection.all(defined));
    } else {
      source.values().skip(defined);
    }
  }
}
