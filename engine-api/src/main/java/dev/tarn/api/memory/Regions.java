package dev.tarn.api.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pool's regions, and their free ranges. Its pool guards it.
 *
 * <p>The JVM gets memory from {@code malloc}, and glibc keeps for itself what is freed in pieces of
 * under 32 MiB: a process would then grow to twice the limit, and never shrink. So all but the
 * first few regions have at least that size. Ranges up to it share regions, and a larger one has
 * its own.
 */
final class Regions {
  static final long SHARED_BYTES = 32 << 20;
  private static final long FIRST_BYTES = 1 << 20;
  private static final long LARGEST_EARLY_BYTES = 8 << 20;

  /** A part of a region. */
  record Range(Region region, long offset, long bytes) {

    private long end() {
      return offset + bytes;
    }
  }

  private record Place(long bytes, long region, long offset) implements Comparable<Place> {
    static Place bySize(Range range) {
      return new Place(range.bytes, range.region.number, range.offset);
    }

    static Place byAddress(Range range) {
      return new Place(0, range.region.number, range.offset);
    }

    @Override
    public int compareTo(Place other) {
      return bytes != other.bytes
          ? Long.compare(bytes, other.bytes)
          : region != other.region
              ? Long.compare(region, other.region)
              : Long.compare(offset, other.offset);
    }
  }

  private final TreeMap<Place, Range> freeBySize = new TreeMap<>();
  private final TreeMap<Place, Range> freeByAddress = new TreeMap<>();
  private final TreeMap<Place, Range> emptyBySize = new TreeMap<>();
  private long bytes;
  private long emptyBytes;

  long bytes() {
    return bytes;
  }

  /** The size of the regions that are wholly free. */
  long emptyBytes() {
    return emptyBytes;
  }

  /** The best size for a new region with a range of so many bytes. Small queries get small ones. */
  long nextBytes(long wanted) {
    long doubled = Math.max(wanted, Math.max(bytes, FIRST_BYTES));
    return doubled <= LARGEST_EARLY_BYTES ? doubled : Math.max(wanted, SHARED_BYTES);
  }

  void add(Region region) {
    bytes += region.bytes;
    markFree(new Range(region, 0, region.bytes));
  }

  /**
   * The start of the smallest free range that will do, in the oldest region that has one. So what
   * lasts, such as a table, gathers in the old regions, and the others become empty.
   */
  @Nullable Range take(long wanted) {
    Range free = null;
    Place next = freeBySize.ceilingKey(new Place(wanted, 0, 0));
    for (;
        next != null && next.bytes <= Math.max(wanted, SHARED_BYTES);
        next = freeBySize.ceilingKey(new Place(next.bytes + 1, 0, 0))) {
      if (free == null || next.region < free.region.number) {
        free = freeBySize.get(next);
      }
    }
    if (free == null) {
      return null;
    }
    unmarkFree(free);
    if (free.bytes > wanted) {
      markFree(new Range(free.region, free.offset + wanted, free.bytes - wanted));
    }
    return new Range(free.region, free.offset, wanted);
  }

  void give(Range range) {
    long start = range.offset;
    long end = range.end();
    Map.Entry<Place, Range> before = freeByAddress.lowerEntry(Place.byAddress(range));
    if (before != null
        && before.getValue().region == range.region
        && before.getValue().end() == start) {
      start = before.getValue().offset;
      unmarkFree(before.getValue());
    }
    Range after = freeByAddress.get(new Place(0, range.region.number, end));
    if (after != null) {
      end = after.end();
      unmarkFree(after);
    }
    markFree(new Range(range.region, start, end - start));
  }

  /** Takes out empty regions of at least {@code wanted} bytes in all, or else every one. */
  List<Region> removeEmpty(long wanted) {
    List<Region> removed = new ArrayList<>();
    for (long missing = wanted; missing > 0 && emptyBytes > 0; ) {
      Range whole =
          Objects.requireNonNullElse(
                  emptyBySize.ceilingEntry(new Place(missing, 0, 0)), emptyBySize.lastEntry())
              .getValue();
      unmarkFree(whole);
      bytes -= whole.bytes;
      missing -= whole.bytes;
      removed.add(whole.region);
    }
    return removed;
  }

  private void markFree(Range range) {
    freeBySize.put(Place.bySize(range), range);
    freeByAddress.put(Place.byAddress(range), range);
    if (range.bytes == range.region.bytes) {
      emptyBySize.put(Place.bySize(range), range);
      emptyBytes += range.bytes;
    }
  }

  private void unmarkFree(Range range) {
    freeBySize.remove(Place.bySize(range));
    freeByAddress.remove(Place.byAddress(range));
    if (range.bytes == range.region.bytes) {
      emptyBySize.remove(Place.bySize(range));
      emptyBytes -= range.bytes;
    }
  }
}
