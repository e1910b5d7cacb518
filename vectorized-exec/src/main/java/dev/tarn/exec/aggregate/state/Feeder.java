package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;
import org.jspecify.annotations.Nullable;

/** Gives a fold the rows that count, in the way that is fastest for it. For one thread. */
public final class Feeder {
  private final int skippedNulls;
  private final Fold fold;
  private final RowSelector selector;
  private final Clusters whole = new Clusters(0);

  public Feeder(StateKind kind, Workspace workspace) {
    skippedNulls = kind.skippedNulls();
    fold = kind.folds().apply(workspace);
    selector = new RowSelector(workspace.memory());
  }

  public Fold fold() {
    return fold;
  }

  /**
   * Adds each row to the state {@code groups[row]}.
   *
   * @param clusters the same rows by state, if they were listed
   */
  public void feed(
      States states,
      int[] groups,
      @Nullable Clusters clusters,
      Column[] arguments,
      @Nullable Column filter,
      int count) {
    int selected = selector.select(arguments, skippedNulls, filter, count);
    if (selected == 0) {
      return;
    }
    boolean all = selected == count;
    Column[] values = all ? arguments : selector.gather(arguments);
    if (clusters == null || !(fold instanceof Fold.Reduction reduction)) {
      fold.update(states, all ? groups : selector.gatherGroups(groups), values, selected);
    } else if (all) {
      reduction.reduce(states, clusters, values);
    } else if (clusters.isWhole()) {
      whole.split(groups, selected, 1);
      reduction.reduce(states, whole, values);
    } else {
      fold.update(states, selector.gatherGroups(groups), values, selected);
    }
  }
}
