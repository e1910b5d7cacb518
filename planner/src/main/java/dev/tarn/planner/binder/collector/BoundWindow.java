package dev.tarn.planner.binder.collector;

import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.logical.WindowFrame;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A bound OVER clause. Its keys and offsets are still expressions, and become columns when the plan
 * is built.
 */
public record BoundWindow(
    Keys keys, WindowFrame.Unit unit, Bound start, Bound end, WindowFrame.Exclusion exclusion) {
  /** What window functions must share to be computed together. */
  public record Keys(List<Rex> partition, List<SortExpression> order) {}

  public record Bound(WindowFrame.Side side, @Nullable Rex offset) {
    WindowFrame.Bound toColumn(Function<Rex, Variable> column) {
      return new WindowFrame.Bound(side, offset == null ? null : column.apply(offset));
    }
  }

  public List<Rex> expressions() {
    List<Rex> all =
        Lists.concat(keys.partition(), Lists.map(keys.order(), SortExpression::expression));
    return Lists.append(Lists.append(all, start.offset()), end.offset());
  }

  WindowFrame toFrame(Function<Rex, Variable> column) {
    return new WindowFrame(unit, start.toColumn(column), end.toColumn(column), exclusion);
  }
}
