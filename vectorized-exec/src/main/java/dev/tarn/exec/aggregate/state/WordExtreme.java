package dev.tarn.exec.aggregate.state;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.KeyBits;
import java.lang.foreign.MemorySegment;

/**
 * The minimum or maximum of 64-bit values. Both are computed as the unsigned maximum of transformed
 * words. An empty state, which is zero, is then below every value, so a state's first row needs no
 * branch.
 */
public final class WordExtreme implements Fold.Reduction {
  private static final int VALUE = 1;

  private final long flip;
  private final OrderKeys keys;

  private WordExtreme(Type type, boolean greatest, AggregateWorkspace workspace) {
    flip = flip(greatest);
    keys = new OrderKeys(type, workspace.memory());
  }

  /** For types whose layout is {@code LONG} or {@code DOUBLE}. */
  public static StateKind kind(Type type, boolean greatest) {
    return StateKind.strict(
        greatest ? "greatest word" : "least word",
        2,
        workspace -> new WordExtreme(type, greatest, workspace),
        StateKind.Trait.IGNORES_REPEATS);
  }

  public static Finisher finisher(Type type, boolean greatest, AggregateWorkspace workspace) {
    Finisher stored = Results.word(type, VALUE, workspace);
    long mask = flip(greatest) ^ Long.MIN_VALUE;
    boolean doubles = type.layout() == Layout.DOUBLE;
    return (states, first, count) -> {
      Column column = stored.finish(states, first, count);
      for (int i = 0; i < count; i++) {
        long key = Slots.getLong(column.values(), i) ^ mask;
        Slots.setLong(column.values(), i, doubles ? KeyBits.ordered(key) : key);
      }
      return column;
    };
  }

  @Override
  public void update(States states, int[] groups, Column[] arguments, int count) {
    MemorySegment values = keys.reversible(arguments[0]).values();
    for (int row = 0; row < count; row++) {
      states.set(groups[row], 0, 1);
      raise(states, groups[row], Slots.getLong(values, row) ^ flip);
    }
  }

  @Override
  public void reduce(States states, RowsByGroup rowsByGroup, Column[] arguments) {
    MemorySegment values = keys.reversible(arguments[0]).values();
    for (int group = 0; group < rowsByGroup.count(); group++) {
      states.add(group, 0, rowsByGroup.size(group));
      int start = rowsByGroup.start(group);
      raise(
          states, group, greatest(values, rowsByGroup.rows(), start, rowsByGroup.end(group), flip));
    }
  }

  @Override
  public void combine(States source, int[] from, States target, int[] to, int count) {
    for (int i = 0; i < count; i++) {
      target.set(to[i], 0, target.get(to[i], 0) | source.get(from[i], 0));
      raise(target, to[i], source.get(from[i], VALUE) ^ Long.MIN_VALUE);
    }
  }

  private static long flip(boolean greatest) {
    return greatest ? 0 : -1;
  }

  private static long greatest(MemorySegment values, int[] rows, int start, int end, long flip) {
    long greatest = Long.MIN_VALUE;
    for (int i = start; i < end; i++) {
      greatest = Math.max(greatest, Slots.getLong(values, rows[i]) ^ flip);
    }
    return greatest;
  }

  private static void raise(States states, int state, long key) {
    long greatest = Math.max(states.get(state, VALUE) ^ Long.MIN_VALUE, key);
    states.set(state, VALUE, greatest ^ Long.MIN_VALUE);
  }
}
