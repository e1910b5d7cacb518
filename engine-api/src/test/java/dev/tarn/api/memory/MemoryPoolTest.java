package dev.tarn.api.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Slots;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MemoryPoolTest {
  private static final long MEGABYTE = 1 << 20;

  @AutoClose private final MemoryPool pool = new MemoryPool(8 * MEGABYTE, true);

  @Test
  void closingAnAllocatorFreesItsChildren() {
    Allocator query = pool.newAllocator("The query");
    query.child("Sort").allocate(MEGABYTE);
    query.allocate(1);
    assertThat(query.used()).isEqualTo(pool.used()).isGreaterThan(MEGABYTE);
    query.close();
    assertThat(pool.used()).isZero();
    assertThat(query.peak()).isGreaterThan(MEGABYTE);
  }

  @Test
  void theLimitErrorNamesTheOwnerAndTheSetting() {
    try (Allocator sort = pool.newAllocator("Sort")) {
      sort.allocate(6 * MEGABYTE);
      assertThatThrownBy(() -> sort.allocate(3 * MEGABYTE))
          .isInstanceOf(TarnException.class)
          .hasMessageContainingAll("Sort", "memory_limit");
    }
  }

  @Test
  void keptBlocksMakeRoomForOtherSizes() {
    for (long megabytes = 1; megabytes <= 8; megabytes++) {
      try (Allocator memory = pool.newAllocator("Sort")) {
        assertThat(memory.allocate(megabytes * MEGABYTE).byteSize())
            .isEqualTo(megabytes * MEGABYTE);
      }
    }
  }

  @Test
  void growingKeepsTheContents() {
    try (Allocator memory = pool.newAllocator("Sort")) {
      MemorySegment small = memory.ensure(MemorySegment.NULL, 8, 0);
      Slots.setLong(small, 0, 42);
      assertThat(Slots.getLong(memory.ensure(small, MEGABYTE, 8), 0)).isEqualTo(42);
      assertThat(memory.used()).isEqualTo(MEGABYTE);
    }
  }

  @Test
  void memoryOfAClosedPoolThrowsInsteadOfCrashing() {
    Allocator memory = pool.newAllocator("Sort");
    MemorySegment stale = memory.allocate(8);
    pool.close();
    memory.close();
    assertThatThrownBy(() -> Slots.getLong(stale, 0)).isInstanceOf(IllegalStateException.class);
  }
}
