package dev.tarn.exec.expression;

import dev.tarn.api.column.Bitmaps;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.kernel.compare.SelectLoops;
import dev.tarn.runtime.column.ColumnBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** AND or OR as a column, by three-valued logic. */
final class LogicNode implements Node {
  private final EvaluationScope scope;
  private final boolean decisive;
  private final List<EvaluationScope> scopes = new ArrayList<>();
  private final List<Node> operands = new ArrayList<>();
  private final RowSet undecided;
  private final ColumnBuffer flat;
  private final ColumnBuffer result;

  /** One operand that is {@code decisive}, true for OR and false for AND, settles a row. */
  LogicNode(List<Expression> arguments, boolean decisive, EvaluationScope scope) {
    this.scope = scope;
    undecided = new RowSet(scope);
    this.decisive = decisive;
    for (Expression argument : arguments) {
      scopes.add(scopes.isEmpty() ? scope : scope.child());
      operands.add(scopes.getLast().node(argument));
    }
    flat = new ColumnBuffer(scope.memory());
    result = new ColumnBuffer(scope.memory());
  }

  @Override
  public Column evaluate() {
    int size = scope.size();
    MemorySegment values = result.values(Layout.LONG, size);
    MemorySegment validity = result.validity(size);
    for (int row = 0; row < size; row++) {
      Slots.setLong(values, row, decisive ? 0 : 1);
    }
    Bitmaps.fill(validity, size, true);
    boolean hasNulls = false;
    undecided.fill(size);
    for (int i = 0; i < operands.size() && undecided.count() > 0; i++) {
      if (i > 0) {
        undecided.bind(scopes.get(i));
      }
      Column operand = flat.flatten(operands.get(i).evaluate());
      hasNulls |= operand.mayHaveNulls();
      for (int at = 0; operand.mayHaveNulls() && at < undecided.count(); at++) {
        if (operand.isNull(at)) {
          Bitmaps.clear(validity, undecided.rows()[at]);
        }
      }
      settle(
          undecided.take(selected -> SelectLoops.booleans(operand, decisive, selected)),
          values,
          validity);
    }
    return Column.flat(ScalarType.BOOLEAN, Layout.LONG, size, values, hasNulls ? validity : null);
  }

  private void settle(int count, MemorySegment values, MemorySegment validity) {
    int[] rows = undecided.taken();
    for (int i = 0; i < count; i++) {
      Slots.setLong(values, rows[i], decisive ? 1 : 0);
      Bitmaps.set(validity, rows[i]);
    }
  }
}
