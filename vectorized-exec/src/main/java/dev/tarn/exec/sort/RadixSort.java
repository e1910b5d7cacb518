package dev.tarn.exec.sort;

import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.exec.row.Workers;
import dev.tarn.exec.runtime.PerWorker;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * A stable radix sort that starts with the most significant bits.
 *
 * <p>A span that holds a large share of the rows is split by all workers together. Each smaller
 * span goes to one worker, which splits it further until a {@link CacheSort} can finish it. A split
 * skips the bits that are the same in all its rows, so skewed keys need few passes. No merge is
 * needed.
 */
final class RadixSort {
  private static final int DIGIT_BITS = 11;
  private static final int DIGITS = 1 << DIGIT_BITS;

  /**
   * Adjacent buckets are kept together in one span up to this size, so that tiny buckets share the
   * cost of setting up a sort.
   */
  private static final int SMALL_SPAN = 1024;

  private static final int SHARES_PER_WORKER = 4;
  private static final int LOAD_ROWS = 1024;

  private final List<KeyPart> parts;
  private final RowOrder order;
  private final int size;
  private final MemorySegment[] entryArrays = {MemorySegment.NULL, MemorySegment.NULL};

  RadixSort(List<KeyPart> parts, RowOrder order, int size, Allocator memory) {
    this.parts = parts;
    this.order = order;
    this.size = size;
    if (size > CacheSort.MAX_ROWS) {
      Arrays.setAll(entryArrays, _ -> memory.allocate(size * SortEntries.BYTES));
    }
  }

  void run(Workers workers) {
    if (size <= CacheSort.MAX_ROWS) {
      new CacheSort(parts, order, size, workers).sortAll();
      return;
    }
    int share = Math.max(CacheSort.MAX_ROWS, size / (workers.count() * SHARES_PER_WORKER));
    List<UnsortedSpan> spans = new ArrayList<>();
    splitDownTo(share, new UnsortedSpan(0, size, 0, 0, 0, false), workers, spans::add);
    spans.sort(Comparator.comparingInt(span -> -Math.max(span.size(), CacheSort.MAX_ROWS)));
    Workers alone = Workers.caller(workers::checkCancelled);
    PerWorker<CacheSort> cacheSorts =
        new PerWorker<>(
            workers.count(), _ -> new CacheSort(parts, order, CacheSort.MAX_ROWS, alone));
    workers.run(
        spans.size(),
        (worker, index) ->
            splitDownTo(
                CacheSort.MAX_ROWS,
                spans.get(index),
                alone,
                span -> cacheSorts.get(worker).sort(span, entryArrays[span.side()])));
  }

  private void splitDownTo(
      int limit, UnsortedSpan whole, Workers workers, Consumer<UnsortedSpan> smallEnough) {
    Deque<UnsortedSpan> pending = new ArrayDeque<>(List.of(whole));
    while (!pending.isEmpty()) {
      UnsortedSpan span = pending.remove();
      if (span.size() <= limit) {
        smallEnough.accept(span);
      } else {
        split(span, workers, pending);
      }
    }
  }

  private void split(UnsortedSpan span, Workers workers, Deque<UnsortedSpan> pending) {
    MemorySegment entries = entryArrays[span.side()];
    if (!span.loaded()) {
      forSlices(span, workers, (_, from, to) -> load(span, from, to, workers));
    }
    long first = SortEntries.word(entries, span.from());
    AtomicLong differences = new AtomicLong();
    forSlices(
        span,
        workers,
        (_, from, to) ->
            differences.accumulateAndGet(
                SortEntries.differences(entries, from, to, first), (some, more) -> some | more));
    if (differences.get() != 0) {
      int usedBits = Long.SIZE - Long.numberOfLeadingZeros(differences.get());
      distribute(span, Math.max(0, usedBits - DIGIT_BITS), workers, pending);
    } else if (parts.get(span.part()).continues(first)) {
      pending.add(
          new UnsortedSpan(
              span.from(), span.to(), span.part(), span.depth() + 1, span.side(), false));
    } else if (span.part() + 1 < parts.size()) {
      pending.add(new UnsortedSpan(span.from(), span.to(), span.part() + 1, 0, span.side(), false));
    } else {
      forSlices(
          span, workers, (_, from, to) -> SortEntries.copyRows(entries, from, to, order.rows()));
    }
  }

  private void load(UnsortedSpan span, int from, int to, Workers workers) {
    MemorySegment entries = entryArrays[span.side()];
    int[] rows = new int[LOAD_ROWS];
    long[] words = new long[LOAD_ROWS];
    for (int start = from; start < to; start += LOAD_ROWS) {
      workers.checkCancelled();
      int count = Math.min(LOAD_ROWS, to - start);
      if (span.part() == 0 && span.depth() == 0) {
        MemorySegment.copy(order.rows(), Slots.INT, (long) start * Integer.BYTES, rows, 0, count);
      } else {
        SortEntries.readRows(entries, start, count, rows);
      }
      parts.get(span.part()).load(rows, count, span.depth(), words);
      SortEntries.write(entries, start, count, words, rows);
    }
  }

  private void distribute(
      UnsortedSpan span, int shift, Workers workers, Deque<UnsortedSpan> pending) {
    MemorySegment source = entryArrays[span.side()];
    MemorySegment target = entryArrays[1 - span.side()];
    int[][] positions = new int[sliceCount(span, workers)][DIGITS];
    forSlices(
        span,
        workers,
        (slice, from, to) -> SortEntries.count(source, from, to, shift, positions[slice]));
    countsToPositions(positions, span.from());
    forSlices(
        span,
        workers,
        (slice, from, to) ->
            SortEntries.scatter(source, from, to, shift, positions[slice], target));
    addDigits(span, positions[positions.length - 1], pending);
  }

  private static void countsToPositions(int[][] slices, int start) {
    int position = start;
    for (int digit = 0; digit < DIGITS; digit++) {
      for (int[] counts : slices) {
        int count = counts[digit];
        counts[digit] = position;
        position += count;
      }
    }
  }

  private void addDigits(UnsortedSpan span, int[] ends, Deque<UnsortedSpan> pending) {
    int side = 1 - span.side();
    long groupBits = parts.get(span.part()).groupBits();
    int from = span.from();
    int to = from;
    for (int end : ends) {
      if (end > to && to > from && end - from > SMALL_SPAN) {
        long difference =
            SortEntries.word(entryArrays[side], to - 1) ^ SortEntries.word(entryArrays[side], to);
        order.setBoundary(to, KeyPart.boundary(difference, groupBits));
        pending.add(new UnsortedSpan(from, to, span.part(), span.depth(), side, true));
        from = to;
      }
      to = end;
    }
    pending.add(new UnsortedSpan(from, to, span.part(), span.depth(), side, true));
  }

  /** Slices are of a bounded size, so that a cancelled query stops soon. */
  private static int sliceCount(UnsortedSpan span, Workers workers) {
    return Math.max(workers.count(), span.size() / (16 * Workers.BLOCK_ROWS));
  }

  /** Runs a task for each slice. The task is given the slice's number instead of a worker's. */
  private static void forSlices(UnsortedSpan span, Workers workers, Workers.BlockTask task) {
    int slices = sliceCount(span, workers);
    workers.run(
        slices,
        (_, slice) ->
            task.run(slice, span.sliceStart(slice, slices), span.sliceStart(slice + 1, slices)));
  }
}
