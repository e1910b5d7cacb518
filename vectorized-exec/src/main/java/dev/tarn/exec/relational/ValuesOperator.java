package dev.tarn.exec.relational;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.OrderedSource;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Constant rows, in order, of objects as {@link Values} describes them. */
public record ValuesOperator(List<Type> types, List<List<@Nullable Object>> rows)
    implements Operator {
  @Override
  public List<Operator> inputs() {
    return List.of();
  }

  @Override
  public String name() {
    return "Values";
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    context.emit(new OrderedSource(rest -> pushAll(context, rest)), output);
  }

  private boolean pushAll(OperatorContext context, BatchConsumer output) {
    List<ColumnBuilder> builders =
        types.stream().map(type -> new ColumnBuilder(type, context.memory())).toList();
    for (int from = 0; from < rows.size(); from += context.batchSize()) {
      int count = Math.min(context.batchSize(), rows.size() - from);
      builders.forEach(ColumnBuilder::clear);
      for (List<@Nullable Object> row : rows.subList(from, from + count)) {
        for (int i = 0; i < builders.size(); i++) {
          Values.append(builders.get(i), row.get(i));
        }
      }
      Column[] columns = builders.stream().map(ColumnBuilder::build).toArray(Column[]::new);
      if (!output.push(new Batch(count, columns))) {
        return false;
      }
    }
    return true;
  }
}
