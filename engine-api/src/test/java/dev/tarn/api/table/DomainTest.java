package dev.tarn.api.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DomainTest {
  private static final int LIMIT = 12;

  @Test
  void setOperationsAgreeWithMembership() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      List<Domain.Range> left = ranges(random);
      List<Domain.Range> right = ranges(random);
      Domain union = Domain.of(left, false).union(Domain.of(right, true));
      Domain common = Domain.of(left, false).intersect(Domain.of(right, true));
      assertThat(List.of(union.containsNull(), common.containsNull())).containsExactly(true, false);
      for (double value = -1; value <= LIMIT; value += 0.5) {
        assertThat(union.overlaps(value, value))
            .isEqualTo(contains(left, value) || contains(right, value));
        assertThat(common.overlaps(value, value))
            .isEqualTo(contains(left, value) && contains(right, value));
      }
    }
  }

  private static List<Domain.Range> ranges(Random random) {
    return Stream.generate(
            () ->
                new Domain.Range(
                    bound(random), random.nextBoolean(), bound(random), random.nextBoolean()))
        .limit(random.nextInt(4))
        .toList();
  }

  private static Double bound(Random random) {
    return random.nextInt(6) == 0 ? null : (double) random.nextInt(LIMIT);
  }

  private static boolean contains(List<Domain.Range> ranges, double value) {
    return ranges.stream()
        .anyMatch(
            range ->
                (!(range.low() instanceof Double low)
                        || low < value
                        || (low == value && range.lowIncluded()))
                    && (!(range.high() instanceof Double high)
                        || value < high
                        || (high == value && range.highIncluded())));
  }
}
