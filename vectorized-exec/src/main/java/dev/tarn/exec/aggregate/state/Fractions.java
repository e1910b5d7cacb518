package dev.tarn.exec.aggregate.state;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.exec.row.SlotForm;
import java.util.function.DoubleFunction;

/**
 * The last argument of a quantile: a DOUBLE or a list of them, the same in all rows of a group. It
 * is kept after the words of the fold that takes the values.
 */
final class Fractions {
  private final Type type;
  private final ValueField field;

  Fractions(Type type, int valueWords) {
    this.type = type;
    field = ValueField.of(type, valueWords);
  }

  /**
   * Adds a field for the fractions to a kind of state, whose first word must be zero exactly when
   * it has no rows.
   */
  StateKind addTo(StateKind values) {
    return new StateKind(
        values.name() + " with fractions",
        field.end(),
        StateKind.ALL_ARGUMENTS,
        values.traits(),
        workspace -> new FoldWithFractions(values.folds().apply(workspace), workspace));
  }

  /** The type of the result, which is a list if the fractions are. */
  static Type resultType(Type fractions, Type quantile) {
    return fractions.isNested() ? new ListType(quantile) : quantile;
  }

  /** Reads the fractions of states, as a column. */
  Finisher finisher(AggregateWorkspace workspace) {
    return field.finisher(type, 0, workspace);
  }

  /** Appends the quantile for one row's fraction, or the list of those for its fractions. */
  static void append(
      Column fractions, int row, DoubleFunction<Object> quantile, ColumnBuilder results) {
    if (fractions.isNull(row)) {
      results.appendNull();
    } else if (fractions.type().isNested()) {
      long list = Slots.getLong(fractions.values(), fractions.slot(row));
      for (int i = 0; i < Slots.listLength(list); i++) {
        append(
            fractions.children().getFirst(),
            Slots.listOffset(list) + i,
            quantile,
            results.child(0));
      }
      results.endNested();
    } else {
      Values.append(
          results,
          quantile.apply(checked(Slots.getDouble(fractions.base().values(), fractions.slot(row)))));
    }
  }

  private static double checked(double fraction) {
    if (fraction >= 0 && fraction <= 1) {
      return fraction;
    }
    throw new TarnException(
        SqlState.NUMERIC_OUT_OF_RANGE, "The fraction " + fraction + " is not between 0 and 1");
  }

  private static void requireSame(int order) {
    if (order != 0) {
      throw new TarnException(
          SqlState.GROUPING_ERROR, "A quantile's fraction must be the same in all rows of a group");
    }
  }

  private final class FoldWithFractions implements Fold {
    private final Fold values;
    private final StateHeap.Writer heap;
    private final SlotForm form;

    FoldWithFractions(Fold values, AggregateWorkspace workspace) {
      this.values = values;
      heap = workspace.heap();
      form = new SlotForm(type, workspace.memory());
    }

    @Override
    public void update(States states, int[] groups, Column[] arguments, int count) {
      boolean constant = arguments[1].isConstant();
      Column slots = form.key(constant ? arguments[1].head(1) : arguments[1]);
      for (int row = 0; row < count; row++) {
        if (states.get(groups[row], 0) == 0) {
          field.store(states, groups[row], slots, constant ? 0 : row, heap);
        }
      }
      for (int row = 0; row < count && !constant; row++) {
        requireSame(field.compare(slots, row, states, groups[row], heap));
      }
      values.update(states, groups, new Column[] {arguments[0]}, count);
    }

    @Override
    public void combine(States source, int[] from, States target, int[] to, int count) {
      // One pair at a time, because a pair's source can be an earlier pair's target.
      int[] oneFrom = new int[1];
      int[] oneTo = new int[1];
      for (int i = 0; i < count; i++) {
        if (source.get(from[i], 0) == 0) {
          continue;
        }
        if (target.get(to[i], 0) == 0) {
          field.copy(source, from[i], target, to[i]);
        }
        requireSame(field.compare(source, from[i], target, to[i], heap));
        oneFrom[0] = from[i];
        oneTo[0] = to[i];
        values.combine(source, oneFrom, target, oneTo, 1);
      }
    }
  }
}
