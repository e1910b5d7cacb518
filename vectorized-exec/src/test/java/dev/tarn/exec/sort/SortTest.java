package dev.tarn.exec.sort;

import static dev.tarn.exec.row.PlanRunner.assertSameRows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.PlanRunner;
import dev.tarn.exec.row.RandomRows;
import dev.tarn.exec.row.RowsOperator;
import dev.tarn.exec.runtime.Operator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SortTest {
  private static final List<Type> CHEAP_TYPES =
      List.of(ScalarType.INTEGER, ScalarType.BIGINT, ScalarType.DOUBLE, ScalarType.VARCHAR);

  @Test
  void sortsEveryTypeStably() {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      checkSort(
          RandomSort.of(RandomRows.TYPES, random.nextInt(300), random),
          1 + random.nextInt(100),
          seed);
    }
  }

  @Test
  void sortsMoreRowsThanFitTheCache() {
    for (int seed = 0; seed < 6; seed++) {
      checkSort(RandomSort.of(CHEAP_TYPES, 70_000, new Random(seed * 31L)), 1000, seed);
    }
  }

  @Test
  void findsTheTopOfEveryType() {
    for (int seed = 0; seed < 50; seed++) {
      Random random = new Random(seed * 31L);
      RandomSort sort = RandomSort.of(RandomRows.TYPES, random.nextInt(5000), random);
      long limit = RandomRows.pick(List.of(1L, 10L, 700L, Long.MAX_VALUE), random);
      long offset = RandomRows.pick(List.of(0L, 0L, 5L, 300L), random);
      List<List<@Nullable Object>> expected =
          sort.sorted().stream().skip(offset).limit(limit).toList();
      List<List<@Nullable Object>> actual =
          seed % 3 == 0
              ? PlanRunner.spilledRows(
                  new TopNOperator(sort.input(), sort.keys(), limit, offset), 1, 30)
              : PlanRunner.rows(
                  new TopNOperator(sort.input(), sort.keys(), limit, offset), 1 + (seed % 2), 200);
      assertEquals(expected.size(), actual.size(), "seed " + seed);
      for (int i = 0; i < actual.size(); i++) {
        List<@Nullable Object> row = actual.get(i);
        assertEquals(
            0, RandomSort.comparator(sort.keys()).compare(expected.get(i), row), "seed " + seed);
        assertEquals(
            sort.input().rows().get(Math.toIntExact((Long) Objects.requireNonNull(row.getLast()))),
            row);
      }
    }
  }

  @Test
  void topNHandsItsBoundToItsInput() {
    RowsOperator input =
        new RowsOperator(
            List.of(ScalarType.BIGINT), RandomRows.numbered(List.of(), 20_000, new Random(0)));
    PlanRunner.rows(
        new TopNOperator(input, List.of(SortKey.ascending(0)), 5, 0),
        1,
        100,
        execution ->
            assertTrue(execution.profile(input).figures().getOrDefault("rows read", 0L) < 2000));
  }

  private static void checkSort(RandomSort sort, int batchSize, int seed) {
    Operator plan = new SortOperator(sort.input(), sort.keys(), sort.allColumns());
    assertSameRows(sort.sorted(), PlanRunner.rows(plan, 1 + (seed % 3), batchSize), "seed " + seed);
    assertSameRows(
        sort.sorted(),
        PlanRunner.spilledRows(plan, 1 + (seed % 3), batchSize),
        "spilled, seed " + seed);
  }
}
