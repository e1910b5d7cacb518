package dev.tarn.exec.expression;

import dev.tarn.api.type.Type;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.exec.runtime.RowSelector;
import java.util.List;

/** Keeps the rows for which a condition is true. */
public record FilterOperator(Operator input, Expression condition) implements Operator {
  @Override
  public List<Type> types() {
    return input.types();
  }

  @Override
  public List<Operator> inputs() {
    return List.of(input);
  }

  @Override
  public String name() {
    return "Filter";
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    context.run(input, context.filters(), output.prepend((_, next) -> newConsumer(context, next)));
  }

  private BatchConsumer newConsumer(OperatorContext context, BatchConsumer next) {
    Condition tester = new Condition(condition, context.settings(), context.memory());
    return new RowSelector(tester, types().size(), context, next);
  }
}
