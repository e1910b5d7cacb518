package dev.tarn.planner.binder.scope;

import dev.tarn.api.TarnException;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Type;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A statement's text columns whose values are all digits, as {@link Table#numberType} tells. The
 * partition key of {@code month=01} or {@code code=007} keeps its digits, and is read as a number
 * only where text would be an error.
 */
public final class DigitColumns {
  private final Map<Variable, Type> numberTypes = new HashMap<>();

  public void addScan(Table table, List<Variable> columns) {
    for (int i = 0; i < columns.size(); i++) {
      Type type = table.numberType(i);
      if (type != null) {
        numberTypes.put(columns.get(i), type);
      }
    }
  }

  /** Notes that a new variable has the values of an expression. */
  public void addCopy(Rex original, Variable copy) {
    Type type = numberType(original);
    if (type != null) {
      numberTypes.put(copy, type);
    }
  }

  /**
   * Returns the operands with these columns cast to numbers, if the type check fails for text and
   * passes for numbers. Otherwise returns them unchanged.
   */
  public List<Rex> fit(List<Rex> operands, Consumer<List<Rex>> check) {
    if (operands.stream().noneMatch(operand -> numberType(operand) != null)
        || passes(operands, check)) {
      return operands;
    }
    List<Rex> numbers = operands.stream().map(this::asNumber).toList();
    return passes(numbers, check) ? numbers : operands;
  }

  private static boolean passes(List<Rex> operands, Consumer<List<Rex>> check) {
    try {
      check.accept(operands);
      return true;
    } catch (TarnException _) {
      return false;
    }
  }

  private @Nullable Type numberType(Rex expression) {
    return expression instanceof Variable column ? numberTypes.get(column) : null;
  }

  /**
   * Uses TRY_CAST although every value converts, because a scan can skip files only by a condition
   * that cannot fail.
   */
  private Rex asNumber(Rex operand) {
    Type type = numberType(operand);
    return type == null ? operand : new Call(Call.Form.TRY_CAST, type, List.of(operand));
  }
}
