package dev.tarn.exec.window;

import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.expression.Expression;
import dev.tarn.exec.expression.ProjectOperator;
import dev.tarn.exec.row.RandomRows;
import dev.tarn.exec.row.RowsOperator;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.sort.RandomSort;
import dev.tarn.exec.sort.SortKey;
import dev.tarn.exec.window.FrameDefinition.Bound.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random rows with a random frame, and each row's frame as its definition gives it. */
final class RandomWindow {
  static final int PARTITION = 0;
  static final int KEY = 1;
  static final int VALUE = 2;
  static final int FLAG = 3;
  static final int VARYING_OFFSET = 4;
  static final int SMALL_OFFSET = 5;
  static final int LARGE_OFFSET = 6;
  static final int TWO = 7;

  final List<List<@Nullable Object>> sorted;
  final FrameDefinition frame;
  private final RowsOperator input;
  private final SortKey order;
  private final int[] groups;

  RandomWindow(Random random) {
    int partitions = RandomRows.pick(List.of(1, 3, 40), random);
    int keys = RandomRows.pick(List.of(2, 30, 1000), random);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int i = random.nextInt(400); i > 0; i--) {
      List<@Nullable Object> row = new ArrayList<>();
      row.add(numberOrNull(partitions, random));
      row.add(numberOrNull(keys, random));
      row.add(numberOrNull(20, random));
      row.add(random.nextInt(9) == 0 ? null : random.nextInt(3) > 0);
      row.add(random.nextLong(90));
      rows.add(row);
    }
    Type number = ScalarType.BIGINT;
    input = new RowsOperator(List.of(number, number, number, ScalarType.BOOLEAN, number), rows);
    order = new SortKey(KEY, random.nextBoolean(), random.nextBoolean());
    sorted = new ArrayList<>();
    rows.stream()
        .sorted(RandomSort.comparator(List.of(SortKey.ascending(PARTITION), order)))
        .forEach(row -> sorted.add(Stream.concat(row.stream(), Stream.of(1L, 70L, 2L)).toList()));
    groups = new int[sorted.size()];
    for (int i = 1; i < groups.length; i++) {
      groups[i] = groups[i - 1] + ((same(i - 1, i, PARTITION) && same(i - 1, i, KEY)) ? 0 : 1);
    }
    int start = random.nextInt(4);
    frame =
        new FrameDefinition(
            RandomRows.pick(List.of(FrameDefinition.Unit.values()), random),
            bound(start, random),
            bound(random.nextInt(Math.max(1, start), 5), random),
            random.nextBoolean()
                ? FrameDefinition.Exclusion.NO_OTHERS
                : RandomRows.pick(List.of(FrameDefinition.Exclusion.values()), random));
  }

  /** A window that puts out only the call's column. */
  Operator plan(WindowCall call) {
    List<Expression> columns = new ArrayList<>();
    input.types().forEach(type -> columns.add(new Expression.ColumnRef(columns.size(), type)));
    LongStream.of(1, 70, 2)
        .forEach(value -> columns.add(new Expression.Literal(ScalarType.BIGINT, value)));
    return new WindowOperator(
        new ProjectOperator(input, columns),
        List.of(PARTITION),
        List.of(order),
        List.of(call),
        List.of());
  }

  List<Integer> partitionOf(int row) {
    return IntStream.range(0, sorted.size())
        .filter(other -> same(row, other, PARTITION))
        .boxed()
        .toList();
  }

  /** The number of a row's group of peers. */
  int group(int row) {
    return groups[row];
  }

  List<Integer> frameOf(int row) {
    return partitionOf(row).stream()
        .filter(
            other ->
                compare(frame.start(), row, other) >= 0 && compare(frame.end(), row, other) <= 0)
        .filter(other -> !isExcluded(row, other))
        .toList();
  }

  @Nullable Long number(int row, int column) {
    return (Long) sorted.get(row).get(column);
  }

  private boolean isExcluded(int row, int other) {
    return switch (frame.exclusion()) {
      case NO_OTHERS -> false;
      case CURRENT_ROW -> row == other;
      case GROUP -> groups[row] == groups[other];
      case TIES -> groups[row] == groups[other] && row != other;
    };
  }

  /** Whether {@code other} lies before, on or after a bound of a row. */
  private long compare(FrameDefinition.Bound bound, int row, int other) {
    // No value lies at a distance from NULL, so there an offset reaches just the peers.
    if (frame.unit() == FrameDefinition.Unit.RANGE
        && bound.offsetColumn() != WindowCall.NONE
        && number(row, KEY) == null) {
      return distance(row, other);
    }
    return switch (bound.kind()) {
      case UNBOUNDED_PRECEDING -> 1;
      case UNBOUNDED_FOLLOWING -> -1;
      case CURRENT_ROW -> distance(row, other);
      case PRECEDING ->
          distance(row, other) + Objects.requireNonNull(number(row, bound.offsetColumn()));
      case FOLLOWING ->
          distance(row, other) - Objects.requireNonNull(number(row, bound.offsetColumn()));
    };
  }

  private long distance(int row, int other) {
    Long from = number(row, KEY);
    Long to = number(other, KEY);
    return switch (frame.unit()) {
      case ROWS -> other - row;
      case GROUPS -> groups[other] - groups[row];
      case RANGE -> {
        if (from == null || to == null) {
          yield 1_000_000L * (groups[other] - groups[row]);
        }
        yield order.descending() ? from - to : to - from;
      }
    };
  }

  private boolean same(int row, int other, int column) {
    return Objects.equals(number(row, column), number(other, column));
  }

  private static FrameDefinition.Bound bound(int position, Random random) {
    Kind kind = List.of(Kind.values()).get(position);
    boolean hasOffset = kind == Kind.PRECEDING || kind == Kind.FOLLOWING;
    return new FrameDefinition.Bound(
        kind, hasOffset ? random.nextInt(VARYING_OFFSET, LARGE_OFFSET + 1) : WindowCall.NONE);
  }

  private static @Nullable Long numberOrNull(int bound, Random random) {
    return random.nextInt(8) == 0 ? null : random.nextLong(bound);
  }
}
