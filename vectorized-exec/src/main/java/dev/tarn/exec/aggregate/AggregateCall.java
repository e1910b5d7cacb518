package dev.tarn.exec.aggregate;

import java.util.List;

/**
 * One aggregate of a {@link HashAggregate}. All numbers are columns of the operator's input.
 *
 * @param filter a BOOLEAN column that is true for the rows that count, or {@link #NO_FILTER}
 * @param order the order in which the function sees a group's rows, or empty for any. With {@code
 *     distinct}, its columns must be among the arguments.
 */
public record AggregateCall(
    AggregateFunction function,
    List<Integer> arguments,
    boolean distinct,
    int filter,
    List<Order> order) {
  public static final int NO_FILTER = -1;

  /** A key of the ORDER BY inside a call. */
  public record Order(int column, boolean descending, boolean nullsFirst) {}

  /** A call on all rows, in any order. */
  public static AggregateCall of(AggregateFunction function, List<Integer> arguments) {
    return new AggregateCall(function, arguments, false, NO_FILTER, List.of());
  }
}
