package dev.tarn.exec.aggregate;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.exec.aggregate.state.AggregateWorkspace;
import dev.tarn.exec.aggregate.state.Fold;
import dev.tarn.exec.aggregate.state.FoldApplier;
import dev.tarn.exec.aggregate.state.RowsByGroup;
import dev.tarn.exec.aggregate.state.States;
import dev.tarn.runtime.Inlining;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Updates and combines all states of a {@link StateLayout}, for one thread. */
final class StateUpdater {
  /**
   * Listing a batch's rows by group costs about as much as updating two states row by row, so it
   * pays off from three states.
   */
  private static final int MIN_REDUCTIONS = 3;

  private final List<StateLayout.Part> parts;
  private final FoldApplier[] appliers;
  private final RowsByGroup rowsByGroup;
  private final int maxListedGroups;

  StateUpdater(StateLayout layout, AggregateWorkspace workspace, int batchSize) {
    parts = layout.parts();
    appliers =
        parts.stream()
            .map(part -> new FoldApplier(part.kind(), workspace))
            .toArray(FoldApplier[]::new);
    rowsByGroup = new RowsByGroup(batchSize);
    long reductions =
        Arrays.stream(appliers).filter(applier -> applier.fold() instanceof Fold.Reduction).count();
    maxListedGroups = reductions >= MIN_REDUCTIONS ? RowsByGroup.MAX_GROUPS : 1;
  }

  /** Adds rows of the operator's input to the states of calls without DISTINCT. */
  void addRows(GroupAssignment assignment, Batch batch) {
    RowsByGroup byGroup = listByGroup(assignment, batch.size());
    for (int i = 0; i < appliers.length; i++) {
      StateLayout.Input input = parts.get(i).input();
      if (!input.distinct()) {
        Column filter =
            input.filter() == AggregateCall.NO_FILTER ? null : batch.column(input.filter());
        apply(
            i,
            assignment,
            byGroup,
            select(batch.columns(), input.arguments()),
            filter,
            batch.size());
      }
    }
  }

  /** Adds rows that were made distinct to the states with that input. */
  void addDistinct(
      GroupAssignment assignment, StateLayout.Input input, Column[] arguments, int count) {
    RowsByGroup byGroup = listByGroup(assignment, count);
    for (int i = 0; i < appliers.length; i++) {
      if (parts.get(i).input().equals(input)) {
        apply(i, assignment, byGroup, arguments, null, count);
      }
    }
  }

  /** As {@link Fold#combine}, for whole groups. */
  void combine(States source, int[] from, States target, int[] to, int count) {
    for (int i = 0; i < appliers.length && count > 0; i++) {
      int offset = parts.get(i).offset();
      appliers[i].fold().combine(source.shift(offset), from, target.shift(offset), to, count);
    }
  }

  static Column[] select(Column[] columns, List<Integer> indexes) {
    Column[] selected = new Column[indexes.size()];
    for (int i = 0; i < selected.length; i++) {
      selected[i] = columns[indexes.get(i)];
    }
    return selected;
  }

  private void apply(
      int part,
      GroupAssignment assignment,
      @Nullable RowsByGroup byGroup,
      Column[] arguments,
      @Nullable Column filter,
      int count) {
    States states = assignment.states().shift(parts.get(part).offset());
    Inlining.runApart(
        () -> appliers[part].apply(states, assignment.groups(), byGroup, arguments, filter, count));
  }

  private @Nullable RowsByGroup listByGroup(GroupAssignment assignment, int count) {
    if (assignment.groupCount() > maxListedGroups) {
      return null;
    }
    rowsByGroup.split(assignment.groups(), count, assignment.groupCount());
    return rowsByGroup;
  }
}
