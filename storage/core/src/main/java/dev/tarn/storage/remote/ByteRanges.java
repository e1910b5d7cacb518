package dev.tarn.storage.remote;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Turns the byte ranges that a reader needs into requests, by merging nearby ranges and splitting
 * long ones.
 */
public final class ByteRanges {
  /** A gap this small costs less than a request's headers and set-up. */
  private static final long FREE_GAP = 4 << 10;

  /** A gap this wide takes longer to fetch than another request takes to start. */
  private static final long WIDEST_GAP = 1 << 20;

  /**
   * Bytes that are read from start to end.
   *
   * @param stage ranges of one stage are read side by side, and before those of a later one
   */
  public record Range(long start, long end, int stage) {}

  /**
   * One request.
   *
   * @param continues whether it goes on with the range of the piece before it in the file
   */
  record Piece(long start, long end, boolean continues) {
    long length() {
      return end - start;
    }
  }

  private record Timed(Piece piece, double due) {}

  private ByteRanges() {}

  /**
   * Plans non-overlapping requests of at most {@code longest} bytes, in the order in which they are
   * needed.
   */
  static List<Piece> plan(List<Range> ranges, long fileSize, long longest) {
    List<Timed> pieces = new ArrayList<>();
    long covered = 0;
    long wasted = 0;
    boolean mergeable = false;
    for (Range range : ranges.stream().sorted(Comparator.comparingLong(Range::start)).toList()) {
      long start = Math.max(range.start(), covered);
      long end = Math.min(range.end(), fileSize);
      if (start >= end) {
        continue;
      }
      long gap = start - covered;
      long merged = mergeable ? end - pieces.getLast().piece().start() : Long.MAX_VALUE;
      // At most a quarter of a request may be bytes that no range needs.
      if (merged <= longest
          && (gap <= FREE_GAP || (gap <= WIDEST_GAP && wasted + gap <= merged / 4))) {
        Timed last = pieces.removeLast();
        pieces.add(
            new Timed(
                new Piece(last.piece().start(), end, false), Math.min(last.due(), range.stage())));
        wasted += gap;
      } else {
        for (long from = start; from < end; from += longest) {
          pieces.add(
              new Timed(
                  new Piece(from, Math.min(from + longest, end), from > start),
                  range.stage() + (double) (from - start) / (end - start)));
        }
        mergeable = end - start <= longest;
        wasted = 0;
      }
      covered = end;
    }
    return pieces.stream()
        .sorted(Comparator.comparingDouble(Timed::due))
        .map(Timed::piece)
        .toList();
  }
}
