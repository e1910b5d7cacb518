package dev.tarn.exec.relational;

import dev.tarn.api.type.Type;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import java.util.List;

/** The rows of inputs of the same types, one input after another. */
public record UnionAllOperator(List<Operator> inputs) implements Operator {
  @Override
  public List<Type> types() {
    return inputs.getFirst().types();
  }

  @Override
  public String name() {
    return "UnionAll";
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    for (Operator input : inputs) {
      context.run(input, context.filters(), output);
    }
  }
}
