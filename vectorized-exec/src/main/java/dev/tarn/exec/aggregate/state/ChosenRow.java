package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.hash.StateHeap;
import dev.tarn.exec.row.SlotForm;
import java.util.List;
import java.util.Set;

/**
 * The aggregates that return the first argument of one chosen row: first, last, arg_min, arg_max,
 * and min and max of types that do not fit one word. The state has a flag for whether a row was
 * chosen, a flag for whether its value is not NULL, the value, and the key that it was chosen by.
 */
public final class ChosenRow {
  private static final int HAS_VALUE = 1;

  /** Which row is chosen. Among equal keys it is the first. */
  public enum Rule {
    FIRST,
    LAST,
    /** The row with the least value of the last argument. */
    LEAST,
    /** The row with the greatest value of the last argument. */
    GREATEST
  }

  private final Rule rule;
  private final List<Type> arguments;
  private final ValueField value;
  private final ValueField key;

  public ChosenRow(Rule rule, List<Type> arguments) {
    this.rule = rule;
    this.arguments = arguments;
    value = ValueField.of(arguments.getFirst(), HAS_VALUE + 1);
    key = needsNoSeparateKey() ? value : ValueField.of(arguments.getLast(), value.end());
  }

  /** The kind of state, with {@code skippedNulls} as in {@link StateKind}. */
  public StateKind kind(int skippedNulls) {
    StateKind.Trait trait =
        isKeyed() && arguments.size() == 1
            ? StateKind.Trait.IGNORES_REPEATS
            : StateKind.Trait.ORDERED;
    return new StateKind(
        "pick " + rule + " " + skippedNulls,
        key.end(),
        skippedNulls,
        Set.of(trait),
        ChoosingFold::new);
  }

  public Finisher finisher(AggregateWorkspace workspace) {
    return value.finisher(arguments.getFirst(), HAS_VALUE, workspace);
  }

  private boolean isKeyed() {
    return rule == Rule.LEAST || rule == Rule.GREATEST;
  }

  /** Whether the rule needs no key, or the stored value can serve as the key. */
  private boolean needsNoSeparateKey() {
    Type type = arguments.getFirst();
    boolean comparable = type.layout().words() == 2 && type != ScalarType.INTERVAL;
    return !isKeyed() || (arguments.size() == 1 && comparable);
  }

  private final class ChoosingFold implements Fold {
    private final StateHeap.Writer heap;
    private final SlotForm values;
    private final OrderKeys keys;
    private final boolean keyed = isKeyed();
    private final boolean noSeparateKey = needsNoSeparateKey();
    private final int sign = rule == Rule.LEAST ? -1 : 1;

    ChoosingFold(AggregateWorkspace workspace) {
      heap = workspace.heap();
      values = new SlotForm(arguments.getFirst(), workspace.memory());
      keys = new OrderKeys(arguments.getLast(), workspace.memory());
    }

    @Override
    public void update(States states, int[] groups, Column[] columns, int count) {
      Column slots = values.pack(columns[0]);
      Column order = noSeparateKey ? slots : keys.of(columns[columns.length - 1]);
      for (int row = 0; row < count; row++) {
        int state = groups[row];
        if (states.get(state, 0) == 0
            || (keyed
                ? sign * key.compare(order, row, states, state, heap) > 0
                : rule == Rule.LAST)) {
          choose(states, state, slots, order, row);
        }
      }
    }

    @Override
    public void combine(States source, int[] from, States target, int[] to, int count) {
      for (int i = 0; i < count; i++) {
        if (source.get(from[i], 0) != 0 && beats(source, from[i], target, to[i])) {
          target.set(to[i], 0, 1);
          target.set(to[i], HAS_VALUE, source.get(from[i], HAS_VALUE));
          value.copy(source, from[i], target, to[i]);
          key.copy(source, from[i], target, to[i]);
        }
      }
    }

    private boolean beats(States source, int from, States target, int to) {
      return target.get(to, 0) == 0
          || (keyed ? sign * key.compare(source, from, target, to, heap) > 0 : rule == Rule.LAST);
    }

    private void choose(States states, int state, Column slots, Column order, int row) {
      boolean present = !slots.isNull(row);
      states.set(state, 0, 1);
      states.set(state, HAS_VALUE, present ? 1 : 0);
      if (present) {
        value.store(states, state, slots, row, heap);
      }
      if (!noSeparateKey) {
        key.store(states, state, order, row, heap);
      }
    }
  }
}
