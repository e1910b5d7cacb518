package dev.tarn.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RegionsTest {
  private static final long MEGABYTE = 1 << 20;

  @Test
  void blocksNeverOverlapAndAllMemoryComesBackTogether() {
    Random random = new Random(6);
    try (MemoryPool pool = new MemoryPool(256 * MEGABYTE, false)) {
      try (MemoryAccount memory = pool.newAllocator("The test")) {
        TreeMap<Long, MemorySegment> held = new TreeMap<>();
        for (int step = 0; step < 20_000; step++) {
          if (held.size() > random.nextInt(200)) {
            memory.free(held.remove(List.copyOf(held.keySet()).get(random.nextInt(held.size()))));
            continue;
          }
          MemorySegment block = memory.allocate(1 + random.nextLong(1L << random.nextInt(23)));
          var before = held.floorEntry(block.address() + block.byteSize() - 1);
          assertThat(before == null ? 0 : before.getKey() + before.getValue().byteSize())
              .isLessThanOrEqualTo(block.address());
          assertThat(block.address() % 64).isZero();
          held.put(block.address(), block);
        }
      }
      pool.trimIfIdle();
      pool.trimIfIdle();
      assertThat(pool.reserved()).isZero();
    }
  }

  @Test
  void allButTheFirstMegabytesComeInPiecesThatMallocGivesBack() {
    try (MemoryPool pool = new MemoryPool(1024 * MEGABYTE, false);
        MemoryAccount memory = pool.newAllocator("The test")) {
      List<Long> sizes = new ArrayList<>();
      for (int block = 0; block < 100; block++) {
        memory.allocate(MEGABYTE);
        sizes.add(pool.reserved() / MEGABYTE);
      }
      assertThat(sizes.stream().distinct()).containsExactly(1L, 2L, 4L, 8L, 16L, 48L, 80L, 112L);
    }
  }

  @Test
  void aBlockThatFindsNoPlaceBetweenOthersPassesTheLimitOnlyWhileItIsHeld() {
    try (MemoryPool pool = new MemoryPool(16 * MEGABYTE, true);
        MemoryAccount memory = pool.newAllocator("The test")) {
      List<MemorySegment> blocks =
          Stream.generate(() -> memory.allocate(MEGABYTE)).limit(16).toList();
      IntStream.range(1, 8).forEach(i -> memory.free(blocks.get((2 * i) + 1)));
      assertThat(memory.tryAllocate(6 * MEGABYTE)).isNull();
      MemorySegment large = memory.allocate(6 * MEGABYTE);
      assertThat(pool.reserved()).isEqualTo(22 * MEGABYTE);
      assertThatThrownBy(() -> memory.allocate(2 * MEGABYTE)).hasMessageContaining("memory_limit");
      memory.free(large);
      assertThat(pool.reserved()).isEqualTo(16 * MEGABYTE);
    }
  }
}
