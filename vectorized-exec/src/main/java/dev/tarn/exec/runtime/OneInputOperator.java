package dev.tarn.exec.runtime;

import dev.tarn.api.type.Type;
import java.util.List;

/** An operator with one input. By default its output has the same columns as that input. */
public interface OneInputOperator extends Operator {
  Operator input();

  @Override
  default List<Type> types() {
    return input().types();
  }

  @Override
  default List<Operator> inputs() {
    return List.of(input());
  }
}
