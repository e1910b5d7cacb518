package dev.tarn.exec.sort;

import dev.tarn.api.column.Values;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.RandomRows;
import dev.tarn.exec.row.RowsOperator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Random rows with random keys, and their order as plain Java finds it. */
public record RandomSort(RowsOperator input, List<SortKey> keys) {
  public static RandomSort of(List<Type> choices, int size, Random random) {
    List<Type> types = new ArrayList<>();
    List<SortKey> keys = new ArrayList<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      keys.add(new SortKey(types.size(), random.nextBoolean(), random.nextBoolean()));
      types.add(RandomRows.pick(choices, random));
    }
    List<List<@Nullable Object>> rows = RandomRows.numbered(types, size, random);
    types.add(ScalarType.BIGINT);
    return new RandomSort(new RowsOperator(types, rows), keys);
  }

  public static Comparator<List<@Nullable Object>> comparator(List<SortKey> keys) {
    return (left, right) -> {
      for (SortKey key : keys) {
        Object one = left.get(key.column());
        Object other = right.get(key.column());
        boolean reversed = (one == null || other == null) ? key.nullsFirst() : key.descending();
        int order = reversed ? Values.compare(other, one) : Values.compare(one, other);
        if (order != 0) {
          return order;
        }
      }
      return 0;
    };
  }

  public List<List<@Nullable Object>> sorted() {
    return input.rows().stream().sorted(comparator(keys)).toList();
  }

  public List<Integer> allColumns() {
    return IntStream.range(0, input.types().size()).boxed().toList();
  }
}
