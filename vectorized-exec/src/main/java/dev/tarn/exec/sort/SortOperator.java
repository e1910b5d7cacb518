package dev.tarn.exec.sort;

import dev.tarn.api.type.Type;
import dev.tarn.exec.runtime.OneInputOperator;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.exec.runtime.RuntimeFilter;
import java.util.List;

/**
 * ORDER BY. Rows that tie keep the order of the input.
 *
 * @param outputs the input's columns to put out
 */
public record SortOperator(Operator input, List<SortKey> keys, List<Integer> outputs)
    implements OneInputOperator {
  @Override
  public List<Type> types() {
    return outputs.stream().map(input.types()::get).toList();
  }

  @Override
  public String name() {
    return "Sort";
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    List<RuntimeFilter> filters =
        context.filters().stream().map(filter -> filter.on(outputs.get(filter.column()))).toList();
    SortLayout layout = new SortLayout(input.types(), outputs, List.of(), keys);
    SortedRows.sort(
        input,
        filters,
        layout,
        new ExternalSort(layout, 0, context),
        false,
        context,
        SortedRows.emitter(0, Long.MAX_VALUE, types(), output));
  }
}
