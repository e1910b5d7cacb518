package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.type.Type;
import dev.tarn.exec.aggregate.state.AggregateRowFilter;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.PerWorker;
import dev.tarn.exec.runtime.Worker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The groups of one grouping set while they are computed. The rows of a call with DISTINCT are
 * first grouped by the keys and the arguments, and those groups are then added to the call's state.
 */
final class GroupingSet {
  private final List<Integer> keys;
  private final OperatorContext context;

  private final Aggregation aggregation;
  private final List<Distinct> distincts = new ArrayList<>();
  private final boolean needsRows;

  /**
   * The different values of {@code columns}, which are the set's keys and the input's arguments.
   */
  private record Distinct(
      StateLayout.Input input,
      List<Integer> columns,
      Aggregation values,
      PerWorker<AggregateRowFilter> selectors) {}

  GroupingSet(
      List<Integer> keys,
      List<Type> inputTypes,
      StateLayout states,
      OperatorContext context,
      PerWorker<AggregationScratch> scratches) {
    this.keys = keys;
    this.context = context;

    aggregation =
        new Aggregation(keys.stream().map(inputTypes::get).toList(), states, context, scratches);
    for (StateLayout.Input input : states.distinctInputs()) {
      List<Integer> columns =
          Stream.concat(keys.stream(), input.arguments().stream()).distinct().toList();
      List<Type> types = columns.stream().map(inputTypes::get).toList();
      distincts.add(
          new Distinct(
              input,
              columns,
              new Aggregation(types, StateLayout.EMPTY, context, scratches),
              new PerWorker<>(context.threads(), _ -> new AggregateRowFilter(context.memory()))));
    }
    needsRows =
        states.parts().stream().anyMatch(part -> !part.input().distinct())
            || distincts.stream().allMatch(GroupingSet::isFiltered);
  }

  /** Columns of the operator's input. */
  List<Integer> keys() {
    return keys;
  }

  /** Adds rows of the operator's input. */
  void add(Worker worker, Batch batch) {
    if (needsRows) {
      Column[] columns = StateUpdater.select(batch.columns(), keys);
      aggregation.partial(worker).add(columns, batch);
    }
    for (Distinct distinct : distincts) {
      add(distinct, worker, batch);
    }
  }

  /** Adds the groups of a set that has all the keys of this one. */
  void add(Worker worker, GroupingSet finer, GroupBatch groups) {
    Column[] columns = pick(keys, finer.keys, groups.keys());
    aggregation.partial(worker).merge(columns, groups.states(), groups.size());
  }

  /** Ends the input, and passes the groups to {@code reader}. They are freed when it returns. */
  void finish(Consumer<Groups> reader) {
    try (aggregation) {
      distincts.forEach(this::finish);
      reader.accept(aggregation.finish());
    }
  }

  private static boolean isFiltered(Distinct distinct) {
    return distinct.input().filter() != AggregateCall.NO_FILTER;
  }

  private static void add(Distinct distinct, Worker worker, Batch batch) {
    Column[] columns = StateUpdater.select(batch.columns(), distinct.columns());
    int count = batch.size();
    if (isFiltered(distinct)) {
      AggregateRowFilter selector = distinct.selectors().get(worker);
      count = selector.select(columns, 0, batch.column(distinct.input().filter()), count);
      columns = selector.gather(columns);
    }
    if (count > 0) {
      distinct.values().partial(worker).assignGroups(columns, count);
    }
  }

  private void finish(Distinct distinct) {
    try (Aggregation values = distinct.values()) {
      Groups groups = values.finish();
      context.parallel(
          groups.partCount(),
          (worker, part) -> groups.read(worker, part, batch -> addValues(distinct, worker, batch)));
    }
  }

  private boolean addValues(Distinct distinct, Worker worker, GroupBatch values) {
    Column[] columns = Arrays.copyOf(values.keys(), keys.size());

    Column[] arguments = pick(distinct.input().arguments(), distinct.columns(), values.keys());
    aggregation.partial(worker).add(columns, distinct.input(), arguments, values.size());
    return true;
  }

  /**
   * Picks the {@code wanted} input columns from {@code columns}, which holds the input columns
   * listed in {@code present}.
   */
  private static Column[] pick(List<Integer> wanted, List<Integer> present, Column[] columns) {
    return wanted.stream().map(column -> columns[present.indexOf(column)]).toArray(Column[]::new);
  }
}
