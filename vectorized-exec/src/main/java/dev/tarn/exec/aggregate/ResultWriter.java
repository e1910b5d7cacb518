package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.exec.aggregate.state.AggregateWorkspace;
import dev.tarn.exec.aggregate.state.Finisher;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns groups into the operator's output, for one thread. */
final class ResultWriter {
  private final List<Integer> keys;
  private final List<StateLayout.Result> results;
  private final Finisher[] finishers;
  private final ColumnBuilder[] constants;

  ResultWriter(HashAggregate operator, StateLayout states, AggregateWorkspace workspace) {
    keys = operator.keys();
    results = states.results();
    finishers =
        results.stream()
            .map(result -> result.function().newFinisher(workspace))
            .toArray(Finisher[]::new);
    constants =
        operator.types().stream()
            .map(type -> new ColumnBuilder(type, workspace.memory()))
            .toArray(ColumnBuilder[]::new);
  }

  /** The output for groups by the keys in {@code set}. */
  Batch write(List<Integer> set, GroupBatch groups) {
    int size = groups.size();
    Column[] columns = new Column[constants.length];
    for (int i = 0; i < keys.size(); i++) {
      int position = set.indexOf(keys.get(i));
      columns[i] = position < 0 ? constant(i, null, size) : groups.keys()[position];
    }
    for (int i = 0; i < finishers.length; i++) {
      StateLayout.Result result = results.get(i);
      int column = keys.size() + i;
      columns[column] =
          result.function().name().equals(GeneralAggregates.GROUPING)
              ? constant(column, absentBits(result.arguments(), set), size)
              : finishers[i].finish(groups.states().shift(result.offset()), 0, size);
    }
    return new Batch(size, columns);
  }

  private Column constant(int column, @Nullable Long value, int size) {
    ColumnBuilder builder = constants[column];
    builder.clear();
    Values.append(builder, value);
    return builder.build().repeat(size);
  }

  private static long absentBits(List<Integer> columns, List<Integer> set) {
    long bits = 0;
    for (int column : columns) {
      bits = (bits << 1) | (set.contains(column) ? 0 : 1);
    }
    return bits;
  }
}
