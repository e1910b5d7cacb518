package dev.tarn.exec.window;

import static dev.tarn.exec.window.RandomWindow.KEY;
import static dev.tarn.exec.window.RandomWindow.TWO;
import static dev.tarn.exec.window.RandomWindow.VALUE;
import static dev.tarn.exec.window.RandomWindow.VARYING_OFFSET;

import dev.tarn.exec.row.PlanRunner;
import dev.tarn.exec.row.RandomRows;
import dev.tarn.exec.window.WindowCall.Ranking;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class WindowTest {
  @Test
  void ranks() {
    forSeeds(
        10,
        (window, random) -> {
          IntUnaryOperator start = row -> window.partitionOf(row).getFirst();
          check(
              window,
              new Ranking(Ranking.Kind.ROW_NUMBER),
              row -> row - start.applyAsInt(row) + 1L,
              random);
          check(
              window,
              new Ranking(Ranking.Kind.RANK),
              row ->
                  window.partitionOf(row).stream()
                          .filter(other -> window.group(other) < window.group(row))
                          .count()
                      + 1,
              random);
          check(
              window,
              new Ranking(Ranking.Kind.DENSE_RANK),
              row -> window.group(row) - window.group(start.applyAsInt(row)) + 1L,
              random);
        });
  }

  @Test
  void shifts() {
    forSeeds(
        30,
        (window, random) -> {
          int offset = RandomRows.pick(List.of(TWO, VARYING_OFFSET), random);
          WindowCall.Shift call =
              new WindowCall.Shift(random.nextBoolean(), VALUE, offset, KEY, random.nextBoolean());
          check(window, call, row -> shifted(window, call, row), random);
        });
  }

  @Test
  void picksFromEveryKindOfFrame() {
    forSeeds(
        120,
        (window, random) -> {
          int position = RandomRows.pick(List.of(WindowCall.NONE, TWO), random);
          WindowCall.NthValue call =
              new WindowCall.NthValue(
                  VALUE, position, random.nextBoolean(), random.nextBoolean(), window.frame);
          check(
              window,
              call,
              row -> {
                List<Integer> rows =
                    candidates(window, window.frameOf(row), call.ignoreNulls(), call.fromLast());
                int index = position == TWO ? 1 : 0;
                return index < rows.size() ? window.number(rows.get(index), VALUE) : null;
              },
              random);
        });
  }

  static void forSeeds(int seeds, BiConsumer<RandomWindow, Random> test) {
    for (int seed = 0; seed < seeds; seed++) {
      Random random = new Random(seed * 7919L);
      test.accept(new RandomWindow(random), random);
    }
  }

  static void check(
      RandomWindow window, WindowCall call, IntFunction<@Nullable Object> expected, Random random) {
    PlanRunner.assertSameRows(
        IntStream.range(0, window.sorted.size())
            .mapToObj(row -> Collections.singletonList(expected.apply(row)))
            .toList(),
        random.nextInt(4) == 0
            ? PlanRunner.spilledRows(window.plan(call), 2, RandomRows.pick(List.of(3, 50), random))
            : PlanRunner.rows(
                window.plan(call),
                1 + random.nextInt(3),
                RandomRows.pick(List.of(3, 50, 4096), random)),
        call.toString());
  }

  private static @Nullable Long shifted(RandomWindow window, WindowCall.Shift call, int row) {
    long offset = Objects.requireNonNull(window.number(row, call.offsetColumn()));
    if (offset == 0) {
      return window.number(row, VALUE);
    }
    List<Integer> side =
        window.partitionOf(row).stream()
            .filter(other -> call.lead() ? other > row : other < row)
            .toList();
    List<Integer> rows = candidates(window, side, call.ignoreNulls(), !call.lead());
    return offset <= rows.size()
        ? window.number(rows.get((int) offset - 1), VALUE)
        : window.number(row, KEY);
  }

  private static List<Integer> candidates(
      RandomWindow window, List<Integer> rows, boolean ignoreNulls, boolean backwards) {
    return (backwards ? rows.reversed() : rows)
        .stream().filter(row -> !ignoreNulls || window.number(row, VALUE) != null).toList();
  }
}
