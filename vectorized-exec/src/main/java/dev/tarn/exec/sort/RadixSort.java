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
 * A stable radix sort from the highest bits down.
 *
 * <p>All workers together split a span that is a large share of the rows. Smaller spans are then
 * handed out whole, and their worker splits them on until a {@link CacheSort} can finish them. A
 * split skips the bits that all its rows share, so skew costs few passes and no merge is needed.
 */
final class RadixSort {
  private static final int DIGIT_BITS = 11;
  private static final int DIGITS = 1 << DIGIT_BITS;

  /** Neighbouring digits stay one span up to this size, so that tiny spans share their set-up. */
  private static final int SMALL_SPAN = 1024;

  private static final int SHARES_PER_WORKER = 4;
  private static final int LOAD_ROWS = 1024;

  private final List<KeyPart> parts;
  private final RowOrder order;
  private final int size;
  private final MemorySegment[] sides = {MemorySegment.NULL, MemorySegment.NULL};

  RadixSort(List<KeyPart> parts, RowOrder order, int size, Allocator memory) {
    this.parts = parts;
    this.order = order;
    this.size = size;
    if (size > CacheSort.MAX_ROWS) {
      Arrays.setAll(sides, _ -> memory.allocate(size * Entries.BYTES));
    }
  }

  void run(Workers workers) {
    if (size <= CacheSort.MAX_ROWS) {
      new CacheSort(parts, order, size, workers).sortAll();
      return;
    }
    int share = Math.max(CacheSort.MAX_ROWS, size / (workers.count() * SHARES_PER_WORKER));
    List<Span> spans = new ArrayList<>();
    splitDownTo(share, new Span(0, size, 0, 0, 0, false), workers, spans::add);
    spans.sort(Comparator.comparingInt(span -> -Math.max(span.size(), CacheSort.MAX_ROWS)));
    Workers alone = Workers.caller(workers::checkCancelled);
    PerWorker<CacheSort> finishers =
        new PerWorker<>(
            workers.count(), _ -> new CacheSort(parts, order, CacheSort.MAX_ROWS, alone));
    workers.run(
        spans.size(),
        (worker, index) ->
            splitDownTo(
                CacheSort.MAX_ROWS,
                spans.get(index),
                alone,
                span -> finishers.get(worker).sort(span, sides[span.side()])));
  }

  private void splitDownTo(int limit, Span whole, Workers workers, Consumer<Span> smallEnough) {
    Deque<Span> pending = new ArrayDeque<>(List.of(whole));
    while (!pending.isEmpty()) {
      Span span = pending.remove();
      if (span.size() <= limit) {
        smallEnough.accept(span);
      } else {
        split(span, workers, pending);
      }
    }
  }

  private void split(Span span, Workers workers, Deque<Span> pending) {
    MemorySegment entries = sides[span.side()];
    if (!span.loaded()) {
      forSlices(span, workers, (_, from, to) -> load(span, from, to, workers));
    }
    long first = Entries.word(entries, span.from());
    AtomicLong differences = new AtomicLong();
    forSlices(
        span,
        workers,
        (_, from, to) ->
            differences.accumulateAndGet(
                Entries.differences(entries, from, to, first), (some, more) -> some | more));
    if (differences.get() != 0) {
      int usedBits = Long.SIZE - Long.numberOfLeadingZeros(differences.get());
      distribute(span, Math.max(0, usedBits - DIGIT_BITS), workers, pending);
    } else if (parts.get(span.part()).continues(first)) {
      pending.add(
          new Span(span.from(), span.to(), span.part(), span.depth() + 1, span.side(), false));
    } else if (span.part() + 1 < parts.size()) {
      pending.add(new Span(span.from(), span.to(), span.part() + 1, 0, span.side(), false));
    } else {
      forSlices(span, workers, (_, from, to) -> Entries.copyRows(entries, from, to, order.rows()));
    }
  }

  private void load(Span span, int from, int to, Workers workers) {
    MemorySegment entries = sides[span.side()];
    int[] rows = new int[LOAD_ROWS];
    long[] words = new long[LOAD_ROWS];
    for (int start = from; start < to; start += LOAD_ROWS) {
      workers.checkCancelled();
      int count = Math.min(LOAD_ROWS, to - start);
      if (span.part() == 0 && span.depth() == 0) {
        MemorySegment.copy(order.rows(), Slots.INT, (long) start * Integer.BYTES, rows, 0, count);
      } else {
        Entries.readRows(entries, start, count, rows);
      }
      parts.get(span.part()).load(rows, count, span.depth(), words);
      Entries.write(entries, start, count, words, rows);
    }
  }

  private void distribute(Span span, int shift, Workers workers, Deque<Span> pending) {
    MemorySegment source = sides[span.side()];
    MemorySegment target = sides[1 - span.side()];
    int[][] positions = new int[sliceCount(span, workers)][DIGITS];
    forSlices(
        span,
        workers,
        (slice, from, to) -> Entries.count(source, from, to, shift, positions[slice]));
    countsToPositions(positions, span.from());
    forSlices(
        span,
        workers,
        (slice, from, to) -> Entries.scatter(source, from, to, shift, positions[slice], target));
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

  private void addDigits(Span span, int[] ends, Deque<Span> pending) {
    int side = 1 - span.side();
    long groupBits = parts.get(span.part()).groupBits();
    int from = span.from();
    int to = from;
    for (int end : ends) {
      if (end > to && to > from && end - from > SMALL_SPAN) {
        long difference = Entries.word(sides[side], to - 1) ^ Entries.word(sides[side], to);
        order.setBoundary(to, KeyPart.boundary(difference, groupBits));
        pending.add(new Span(from, to, span.part(), span.depth(), side, true));
        from = to;
      }
      to = end;
    }
    pending.add(new Span(from, to, span.part(), span.depth(), side, true));
  }

  /** Slices are of a bounded size, so that a cancelled query stops soon. */
  private static int sliceCount(Span span, Workers workers) {
    return Math.max(workers.count(), span.size() / (16 * Workers.BLOCK_ROWS));
  }

  /** Runs a task for each slice, with the slice's number in the place of the worker's. */
  private static void forSlices(Span span, Workers workers, Workers.BlockTask task) {
    int slices = sliceCount(span, workers);
    workers.run(
        slices,
        (_, slice) ->
            task.run(slice, span.sliceStart(slice, slices), span.sliceStart(slice + 1, slices)));
  }
}
