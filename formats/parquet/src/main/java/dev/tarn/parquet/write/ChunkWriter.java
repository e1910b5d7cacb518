package dev.tarn.parquet.write;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one column chunk. Either all of its pages use the dictionary or none does, because
 * readers filter such chunks fastest. So the pages are buffered as dictionary indexes until that is
 * decided.
 */
final class ChunkWriter {
  private static final int PAGE_ENTRIES = 20_000;
  private static final int PAGE_BYTES = 1 << 20;
  private static final int MAX_ROW_BYTES = 1 << 29;

  /**
   * The number of values after which the writer judges whether there are too few repeats for a
   * dictionary.
   */
  private static final int SAMPLE = 2048;

  /** A data page, which starts with a row. */
  static final class Page {
    final Summary summary = new Summary();
    int rows;
    private MemorySegment levels = MemorySegment.NULL;
    private int levelBytes;
    private long plainBytes;

    int values() {
      return (int) (summary.entries - summary.nulls);
    }
  }

  final Leaf leaf;
  final List<Page> pages = new ArrayList<>();

  /** The finished pages: the dictionary page if there is one, and then the data pages. */
  final List<PagePacker.Packed> packed = new ArrayList<>();

  private final Allocator memory;
  private final Shredder shredder;
  private final PagePacker packer;
  private final CodeBuffer definitions;
  private final CodeBuffer repetitions;
  private final CodeBuffer indexes;
  private final Allocator dictionaryMemory;
  private @Nullable DictionaryBuilder dictionary;
  private MemorySegment plain = MemorySegment.NULL;
  private final MemorySegment scratch;
  private Page page = new Page();

  ChunkWriter(Leaf leaf, Shredder shredder, PagePacker packer, Allocator memory) {
    this.leaf = leaf;
    this.shredder = shredder;
    this.packer = packer;
    this.memory = memory;
    definitions = new CodeBuffer(memory);
    repetitions = new CodeBuffer(memory);
    dictionaryMemory = memory.child();
    indexes = new CodeBuffer(dictionaryMemory);
    scratch = memory.allocate(2 * PlainFormat.SLACK);
    Type type = leaf.field().type();
    dictionary = type == ScalarType.BOOLEAN ? null : new DictionaryBuilder(type, dictionaryMemory);
  }

  boolean hasDictionary() {
    return packed.size() > pages.size();
  }

  void write(Batch batch, int from, int to) {
    while (from < to) {
      TarnException.throwIfInterrupted();
      from = writeSome(batch, from, to);
    }
  }

  /** Writes rows from the start of a range, and returns where it stopped. */
  private int writeSome(Batch batch, int from, int limit) {
    ValueSelection values = shredder.shred(leaf, batch, from, limit);
    int to = shredder.end;
    long bytes = leaf.format().size(values);
    long weight = bytes + shredder.entryCount;
    if (weight > PAGE_BYTES && to - from > 1) {
      int step = (int) Math.max(1, (long) (to - from) * PAGE_BYTES / 2 / weight);
      for (int start = from; start < to; start += step) {
        write(batch, start, Math.min(to, start + step));
      }
      return to;
    }
    if (weight > MAX_ROW_BYTES) {
      throw new TarnException(
          SqlState.LIMIT_EXCEEDED,
          "One row has more than 512 MB in the column \"%s\"".formatted(leaf.path().getFirst()));
    }
    addValues(values, bytes);
    addLevels(values.count());
    page.rows += to - from;
    if (page.summary.entries >= PAGE_ENTRIES || page.plainBytes >= PAGE_BYTES / 2) {
      endPage();
    }
    return to;
  }

  private void addValues(ValueSelection values, long bytes) {
    if (values.base().layout() == Layout.DOUBLE) {
      page.summary.countNans(values);
    }
    if (dictionary != null) {
      char[] codes = packer.codes(values.count());
      if (dictionary.indexAll(values, codes)
          && isDictionaryWorthwhile(dictionary, indexes.count() + values.count())) {
        indexes.add(codes, values.count());
        page.plainBytes += bytes;
        return;
      }
      dropDictionary(dictionary);
    }
    addPlain(values, page.plainBytes, bytes);
    page.summary.include(values, leaf.format(), scratch);
    page.plainBytes += bytes;
  }

  /**
   * Whether a dictionary may still be worthwhile. The required number of repeats is at most half of
   * what random values from a dictionary of the largest allowed size would show.
   */
  private static boolean isDictionaryWorthwhile(DictionaryBuilder dictionary, int values) {
    long fewestRepeats =
        Math.min(values / 10, (long) values * values / (4 * DictionaryBuilder.MAX_ENTRIES));
    return dictionary.size() <= DictionaryBuilder.MAX_ENTRIES
        && dictionary.stringBytes() <= PAGE_BYTES
        && (values < SAMPLE || values - dictionary.size() >= fewestRepeats);
  }

  private void addPlain(ValueSelection values, long at, long bytes) {
    plain = memory.ensure(plain, at + bytes + PlainFormat.SLACK, at);
    leaf.format().encode(values, plain, at);
  }

  private void addLevels(int valueCount) {
    int count = shredder.entryCount;
    if (leaf.maxRepetition() > 0) {
      repetitions.add(shredder.repetitions, count);
    }
    if (valueCount < count) {
      definitions.fillTo((int) page.summary.entries, leaf.maxDefinition());
      definitions.add(shredder.definitions, count);
    }
    page.summary.entries += count;
    page.summary.nulls += count - valueCount;
  }

  private void endPage() {
    int count = (int) page.summary.entries;
    if (leaf.maxRepetition() > 0) {
      packer.addLevels(repetitions, count, leaf.maxRepetition());
    }
    if (leaf.maxDefinition() > 0) {
      packer.addLevels(definitions, count, leaf.maxDefinition());
    }
    repetitions.clear();
    definitions.clear();
    pages.add(page);
    if (dictionary == null) {
      packPlain(page);
    } else {
      page.levelBytes = packer.length();
      page.levels = packer.take(dictionaryMemory);
    }
    page = new Page();
  }

  /** Finishes a PLAIN page whose levels have already been added to the packer. */
  private void packPlain(Page full) {
    if (leaf.field().type() == ScalarType.BOOLEAN) {
      packer.addBits(plain, full.values());
    } else {
      packer.add(plain, (int) full.plainBytes);
    }
    packed.add(packer.packData((int) full.summary.entries, Encoding.PLAIN));
  }

  /**
   * Abandons the dictionary, and rewrites the buffered pages and the current page as PLAIN values.
   */
  private void dropDictionary(DictionaryBuilder dropped) {
    int first = 0;
    for (Page waiting : pages) {
      expand(waiting, first, dropped.entries());
      packer.add(waiting.levels, waiting.levelBytes);
      packPlain(waiting);
      first += waiting.values();
    }
    expand(page, first, dropped.entries());
    dictionary = null;
    dictionaryMemory.close();
  }

  private void expand(Page waiting, int first, Column entries) {
    char[] codes = packer.codes(waiting.values());
    indexes.copyTo(codes, first, waiting.values());
    int[] slots = new int[waiting.values()];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = codes[i];
    }
    ValueSelection values = new ValueSelection(entries, slots, slots.length, false);
    addPlain(values, 0, waiting.plainBytes);
    waiting.summary.include(values, leaf.format(), scratch);
  }

  /** Finishes all pages. */
  void seal() {
    TarnException.throwIfInterrupted();
    if (page.rows > 0) {
      endPage();
    }
    if (dictionary != null) {
      // Plain numbers compress well, so they need more repeats than strings do.
      int repeats = leaf.field().type().layout() == Layout.VIEW ? 2 : 5;
      if (dictionary.size() == 0 || dictionary.size() > indexes.count() / repeats) {
        dropDictionary(dictionary);
      } else {
        packIndexed(dictionary.entries());
        dictionaryMemory.close();
      }
    }
    memory.free(plain);
  }

  private void packIndexed(Column entries) {
    int[] slots = IntStream.range(0, entries.size()).toArray();
    ValueSelection all = new ValueSelection(entries, slots, slots.length, false);
    long bytes = leaf.format().size(all);
    addPlain(all, 0, bytes);
    packer.add(plain, (int) bytes);
    packed.add(packer.packDictionary(slots.length));
    byte[] seen = new byte[slots.length];
    int first = 0;
    for (Page waiting : pages) {
      char[] codes = packer.codes(waiting.values());
      indexes.copyTo(codes, first, waiting.values());
      int used = findUsed(codes, waiting.values(), seen, slots);
      waiting.summary.include(
          new ValueSelection(entries, slots, used, false), leaf.format(), scratch);
      packer.add(waiting.levels, waiting.levelBytes);
      packer.addIndexes(waiting.values(), seen.length - 1);
      packed.add(packer.packData((int) waiting.summary.entries, Encoding.RLE_DICTIONARY));
      first += waiting.values();
    }
  }

  private static int findUsed(char[] codes, int count, byte[] seen, int[] used) {
    Arrays.fill(seen, (byte) 0);
    for (int i = 0; i < count; i++) {
      seen[codes[i]] = 1;
    }
    int found = 0;
    for (int entry = 0; entry < seen.length; entry++) {
      used[found] = entry;
      found += seen[entry];
    }
    return found;
  }
}
