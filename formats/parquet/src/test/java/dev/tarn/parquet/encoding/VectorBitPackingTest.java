package dev.tarn.parquet.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.column.Slots;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import org.junit.jupiter.api.Test;

class VectorBitPackingTest {
  @Test
  void unpacksWhatThePlainLoopsDo() {
    Random random = new Random(1);
    byte[] bytes = new byte[1000];
    try (Arena arena = Arena.ofConfined()) {
      for (int round = 0; round < 20 * VectorBitPacking.MAX_WIDTH; round++) {
        random.nextBytes(bytes);
        MemorySegment data = arena.allocateFrom(Slots.BYTE, bytes);
        int width = 1 + round % VectorBitPacking.MAX_WIDTH;
        int offset = random.nextInt(20);
        int at = random.nextInt(20);
        int groups = random.nextInt(40);
        int[] expected = new int[400];
        int[] actual = new int[400];
        BitPacking.unpack(data, offset, width, expected, at, groups);
        VectorBitPacking.unpack(data, offset, width, actual, at, groups);
        assertThat(actual).as("width %d", width).isEqualTo(expected);
      }
    }
  }
}
