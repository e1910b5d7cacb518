package dev.tarn.exec.kernel.number;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VectorArithmeticLoopsTest {
  private static final long[] EDGES = {0, 1, -1, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 62};

  @ParameterizedTest
  @EnumSource(names = {"ADD", "SUBTRACT", "MULTIPLY"})
  void computesAndFlagsWhatThePlainLoopsDo(Arithmetic operation) {
    Random random = new Random(1);
    Set<Boolean> verdicts = new HashSet<>();
    try (Arena arena = Arena.ofConfined()) {
      for (int round = 0; round < 600; round++) {
        int size = 1 + random.nextInt(32);
        Column left = column(random, size, round % 3 == 1, arena);
        Column right = column(random, size, round % 3 == 2, arena);
        MemorySegment expected = arena.allocate(Slots.LONG, size);
        MemorySegment actual = arena.allocate(Slots.LONG, size);
        boolean suspect = ArithmeticLoops.longs(operation, left, right, expected);
        assertThat(VectorArithmeticLoops.longs(operation, left, right, actual)).isEqualTo(suspect);
        assertThat(actual.toArray(Slots.LONG)).isEqualTo(expected.toArray(Slots.LONG));
        verdicts.add(suspect);
      }
    }
    assertThat(verdicts).hasSize(2);
  }

  private static Column column(Random random, int size, boolean constant, Arena arena) {
    long[] values = random.longs(size, -1000, 1000).toArray();
    values[random.nextInt(size)] = EDGES[random.nextInt(EDGES.length)];
    Column flat =
        Column.flat(
            ScalarType.BIGINT, Layout.LONG, size, arena.allocateFrom(Slots.LONG, values), null);
    return constant ? flat.repeat(size) : flat;
  }
}
