package dev.tarn.runtime.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pool's regions and their free ranges. The caller holds the {@link PoolLock}.
 *
 * <p>The JVM gets memory from {@code malloc}, and glibc does not return freed pieces of under 32
 * MiB to the system. With such pieces, a process would grow to twice the limit and never shrink. So
 * all regions but the first few have at least that size. Ranges up to that size share regions, and
 * a larger range gets a region of its own.
 */
final class Regions {
  static final long SHARED_BYTES = 32 << 20;
  private static final long FIRST_BYTES = 1 << 20;
  private static final long MAX_EARLY_BYTES = 8 << 20;

  /** A part of a region. */
  record Range(Region region, long offset, long bytes) {

    private long end() {
      return offset + bytes;
    }
  }

  private record SortKey(long bytes, long region, long offset) implements Comparable<SortKey> {
    static SortKey bySize(Range range) {
      return new SortKey(range.bytes, range.region.number, range.offset);
    }

    static SortKey byAddress(Range range) {
      return new SortKey(0, range.region.number, range.offset);
    }

    @Override
    public int compareTo(SortKey other) {
      return bytes != other.bytes
          ? Long.compare(bytes, other.bytes)
          : region != other.region
              ? Long.compare(region, other.region)
              : Long.compare(offset, other.offset);
    }
  }

  private final TreeMap<SortKey, Range> freeBySize = new TreeMap<>();
  private final TreeMap<SortKey, Range> freeByAddress = new TreeMap<>();
  private final TreeMap<SortKey, Range> emptyBySize = new TreeMap<>();
  private long bytes;
  private long emptyBytes;

  long bytes() {
    return bytes;
  }

  /** The size of the regions that are wholly free. */
  long emptyBytes() {
    return emptyBytes;
  }

  /**
   * The best size for a new region that must hold a range of {@code wanted} bytes. The first
   * regions are small, so that an engine with small queries takes little memory.
   */
  long nextRegionBytes(long wanted) {
    long doubled = Math.max(wanted, Math.max(bytes, FIRST_BYTES));
    return doubled <= MAX_EARLY_BYTES ? doubled : Math.max(wanted, SHARED_BYTES);
  }

  void add(Region region) {
    bytes += region.bytes;
    markFree(new Range(region, 0, region.bytes));
  }

  /**
   * Takes {@code wanted} bytes from the oldest region that has room, and there from the smallest
   * free range that is large enough. Long-lived data, such as tables, thus gathers in old regions,
   * and newer regions can become empty. Returns null if no region has room.
   */
  @Nullable Range allocate(long wanted) {
    Range free = null;
    SortKey next = freeBySize.ceilingKey(new SortKey(wanted, 0, 0));
    for (;
        next != null && next.bytes <= Math.max(wanted, SHARED_BYTES);
        next = freeBySize.ceilingKey(new SortKey(next.bytes + 1, 0, 0))) {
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

  void free(Range range) {
    long start = range.offset;
    long end = range.end();
    Map.Entry<SortKey, Range> before = freeByAddress.lowerEntry(SortKey.byAddress(range));
    if (before != null
        && before.getValue().region == range.region
        && before.getValue().end() == start) {
      start = before.getValue().offset;
      unmarkFree(before.getValue());
    }
    Range after = freeByAddress.get(new SortKey(0, range.region.number, end));
    if (after != null) {
      end = after.end();
      unmarkFree(after);
    }
    markFree(new Range(range.region, start, end - start));
  }

  /** Removes empty regions of at least {@code wanted} bytes in total, or all if there are fewer. */
  List<Region> removeEmpty(long wanted) {
    List<Region> removed = new ArrayList<>();
    for (long missing = wanted; missing > 0 && emptyBytes > 0; ) {
      Range whole =
          Objects.requireNonNullElse(
                  emptyBySize.ceilingEntry(new SortKey(missing, 0, 0)), emptyBySize.lastEntry())
              .getValue();
      unmarkFree(whole);
      bytes -= whole.bytes;
      missing -= whole.bytes;
      removed.add(whole.region);
    }
    return removed;
  }

  private void markFree(Range range) {
    freeBySize.put(SortKey.bySize(range), range);
    freeByAddress.put(SortKey.byAddress(range), range);
    if (range.bytes == range.region.bytes) {
      emptyBySize.put(SortKey.bySize(range), range);
      emptyBytes += range.bytes;
    }
  }

  private void unmarkFree(Range range) {
    freeBySize.remove(SortKey.bySize(range));
    freeByAddress.remove(SortKey.byAddress(range));
    if (range.bytes == range.region.bytes) {
      emptyBySize.remove(SortKey.bySize(range));
      emptyBytes -= range.bytes;
    }
  }
}
