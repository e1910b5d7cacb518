package dev.tarn.exec.sort;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tarn.exec.row.PlanRunner;
import dev.tarn.exec.row.RandomRows;
import dev.tarn.exec.runtime.Operator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class GroupTopNTest {
  @Test
  void keepsEveryRowWithinTheRank() {
    long dropped = 0;
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed * 31L);
      RandomSort sort = RandomSort.of(RandomRows.TYPES, 4000, random);
      int groupKeys = random.nextInt(sort.keys().size() + 1);
      List<SortKey> groups = sort.keys().subList(0, groupKeys);
      List<SortKey> order = new ArrayList<>(sort.keys().subList(groupKeys, sort.keys().size()));
      RankKind kind = RandomRows.pick(List.of(RankKind.values()), random);
      if (kind == RankKind.ROW_NUMBER) {
        order.add(SortKey.ascending(sort.keys().size()));
      }
      int limit = 1 + random.nextInt(4);
      Operator plan =
          new GroupTopNOperator(
              sort.input(), groups.stream().map(SortKey::column).toList(), order, limit, kind);
      Set<List<@Nullable Object>> kept =
          new HashSet<>(
              seed % 3 == 0
                  ? PlanRunner.spilledRows(plan, 1, 30)
                  : PlanRunner.rows(plan, 1 + (seed % 2), 300));
      assertTrue(
          kept.containsAll(within(limit, kind, sort.sorted(), groups, order)), "seed " + seed);
      dropped += sort.input().rows().size() - kept.size();
    }
    assertTrue(dropped > 40_000, "dropped " + dropped);
  }

  private static List<List<@Nullable Object>> within(
      int limit,
      RankKind kind,
      List<List<@Nullable Object>> sorted,
      List<SortKey> groups,
      List<SortKey> order) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    int groupStart = 0;
    int rank = 1;
    for (int i = 0; i < sorted.size(); i++) {
      if (i == 0 || RandomSort.comparator(groups).compare(sorted.get(i - 1), sorted.get(i)) != 0) {
        groupStart = i;
        rank = 1;
      } else if (RandomSort.comparator(order).compare(sorted.get(i - 1), sorted.get(i)) != 0) {
        rank = kind == RankKind.DENSE_RANK ? rank + 1 : i - groupStart + 1;
      }
      if (rank <= limit) {
        rows.add(sorted.get(i));
      }
    }
    return rows;
  }
}
