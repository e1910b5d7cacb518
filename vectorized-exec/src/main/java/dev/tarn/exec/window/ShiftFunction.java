package dev.tarn.exec.window;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.OptionalGather;
import dev.tarn.exec.row.SlotCopies;
import dev.tarn.exec.row.SlotForm;
import dev.tarn.runtime.column.ColumnBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** LAG and LEAD. */
final class ShiftFunction implements WindowFunction {
  private final WindowRows rows;
  private final Type type;
  private final Column values;
  private final Column offsets;
  private final @Nullable Column defaults;
  private final @Nullable MarkedRows notNull;
  private final int direction;

  ShiftFunction(WindowCall.Shift call, WindowRows rows) {
    this.rows = rows;
    type = rows.type(call.valueColumn());
    values = rows.column(call.valueColumn());
    offsets = rows.columnOrOne(call.offsetColumn());
    defaults = call.defaultColumn() == WindowCall.NONE ? null : rows.column(call.defaultColumn());
    notNull = call.ignoreNulls() ? rows.notNull(values) : null;
    direction = call.lead() ? 1 : -1;
  }

  @Override
  public Evaluator newEvaluator() {
    int[] targets = new int[rows.batchSize()];
    OptionalGather gather = new OptionalGather(rows.memory());
    ColumnBuffer widened = new ColumnBuffer(rows.memory());
    SlotForm form = new SlotForm(type, rows.memory());
    return batch -> {
      findTargets(batch, targets);
      Column result = gather.gather(values, targets, batch.count());
      if (defaults != null) {
        result = defaults.layout() == result.layout() ? result : widened.widen(result);
        putDefaults(defaults, batch.from(), targets, result);
      }
      return form.unpack(result);
    };
  }

  private void findTargets(BatchPosition batch, int[] targets) {
    int from = batch.from();
    int[] starts = batch.partitions().starts();
    int[] ends = batch.partitions().ends();
    if (notNull == null && offsets.isConstant() && !offsets.isNull(0)) {
      shiftAll(from + distance(0), starts, ends, batch.count(), targets);
      return;
    }
    for (int i = 0; i < batch.count(); i++) {
      long target =
          offsets.isNull(from + i) ? OptionalGather.NO_ROW : move(from + i, distance(from + i));
      targets[i] = within(target, starts[i], ends[i]);
    }
  }

  private long distance(int row) {
    return (long) direction
        * Math.clamp(Parameters.get(offsets, row), -Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  private long move(int row, long distance) {
    if (notNull == null || distance == 0) {
      return row + distance;
    }
    long rank =
        distance < 0 ? notNull.before(row) + distance : notNull.before(row + 1) + distance - 1;
    return (rank < 0 || rank >= notNull.count()) ? OptionalGather.NO_ROW : notNull.row((int) rank);
  }

  private static void shiftAll(
      long firstTarget, int[] starts, int[] ends, int count, int[] targets) {
    for (int i = 0; i < count; i++) {
      targets[i] = within(firstTarget + i, starts[i], ends[i]);
    }
  }

  private static int within(long target, int start, int end) {
    return (int) (target | (((target - start) | (end - 1 - target)) >> 63));
  }

  /** Views can be copied as they are, since all stored columns share their string buffers. */
  private void putDefaults(Column source, int from, int[] targets, Column result) {
    for (int i = 0; i < result.size(); i++) {
      if (targets[i] == OptionalGather.NO_ROW
          && !source.isNull(from + i)
          && !offsets.isNull(from + i)) {
        SlotCopies.copy(source, from + i, 1, result.layout(), result.values(), i);
        Bitmaps.set(Objects.requireNonNull(result.validity()), i);
      }
    }
  }
}
