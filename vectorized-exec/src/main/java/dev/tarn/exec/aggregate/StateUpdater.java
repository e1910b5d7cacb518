package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.exec.aggregate.state.Clusters;
import dev.tarn.exec.aggregate.state.Feeder;
import dev.tarn.exec.aggregate.state.Fold;
import dev.tarn.exec.aggregate.state.States;
import dev.tarn.exec.aggregate.state.Workspace;
import dev.tarn.runtime.Inlining;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Updates and combines all states of a {@link StateLayout}, for one thread. */
final class StateUpdater {
  /** Listing a batch's rows by group costs about as much as updating two states row by row. */
  private static final int MIN_REDUCTIONS = 3;

  private final List<StateLayout.Part> parts;
  private final Feeder[] feeders;
  private final Clusters clusters;
  private final int maxClusters;

  StateUpdater(StateLayout layout, Workspace workspace, int batchSize) {
    parts = layout.parts();
    feeders = parts.stream().map(part -> new Feeder(part.kind(), workspace)).toArray(Feeder[]::new);
    clusters = new Clusters(batchSize);
    long reductions =
        Arrays.stream(feeders).filter(feeder -> feeder.fold() instanceof Fold.Reduction).count();
    maxClusters = reductions >= MIN_REDUCTIONS ? Clusters.MAX_GROUPS : 1;
  }

  /** Adds rows of the operator's input to the states of calls without DISTINCT. */
  void addRows(Placement placement, Batch batch) {
    Clusters listed = list(placement, batch.size());
    for (int i = 0; i < feeders.length; i++) {
      StateLayout.Input input = parts.get(i).input();
      if (!input.distinct()) {
        Column filter =
            input.filter() == AggregateCall.NO_FILTER ? null : batch.column(input.filter());
        feed(
            i, placement, listed, select(batch.columns(), input.arguments()), filter, batch.size());
      }
    }
  }

  /** Adds rows that were made distinct to the states with that input. */
  void addDistinct(Placement placement, StateLayout.Input input, Column[] arguments, int count) {
    Clusters listed = list(placement, count);
    for (int i = 0; i < feeders.length; i++) {
      if (parts.get(i).input().equals(input)) {
        feed(i, placement, listed, arguments, null, count);
      }
    }
  }

  /** As {@link Fold#combine}, for whole groups. */
  void combine(States source, int[] from, States target, int[] to, int count) {
    for (int i = 0; i < feeders.length && count > 0; i++) {
      int offset = parts.get(i).offset();
      feeders[i].fold().combine(source.shift(offset), from, target.shift(offset), to, count);
    }
  }

  static Column[] select(Column[] columns, List<Integer> indexes) {
    Column[] selected = new Column[indexes.size()];
    for (int i = 0; i < selected.length; i++) {
      selected[i] = columns[indexes.get(i)];
    }
    return selected;
  }

  private void feed(
      int part,
      Placement placement,
      @Nullable Clusters listed,
      Column[] arguments,
      @Nullable Column filter,
      int count) {
    States states = placement.states().shift(parts.get(part).offset());
    Inlining.runApart(
        () -> feeders[part].feed(states, placement.groups(), listed, arguments, filter, count));
  }

  private @Nullable Clusters list(Placement placement, int count) {
    if (placement.groupCount() > maxClusters) {
      return null;
    }
    clusters.split(placement.groups(), count, placement.groupCount());
    return clusters;
  }
}
