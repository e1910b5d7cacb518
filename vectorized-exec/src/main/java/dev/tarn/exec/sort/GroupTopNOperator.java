package dev.tarn.exec.sort;

import dev.tarn.api.type.Type;
import dev.tarn.exec.row.RangeSource;
import dev.tarn.exec.row.RowRun;
import dev.tarn.exec.row.RowTable;
import dev.tarn.exec.row.TableReader;
import dev.tarn.exec.row.Workers;
import dev.tarn.exec.runtime.OneInputOperator;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.runtime.memory.MemoryAccount;
import java.util.List;

/**
 * Drops rows whose rank in their group is certain to be above {@code limit}. Others may stay, so a
 * window and a filter still follow, on far fewer rows.
 */
public record GroupTopNOperator(
    Operator input, List<Integer> groupBy, List<SortKey> orderBy, long limit, RankKind kind)
    implements OneInputOperator {
  @Override
  public String name() {
    return "GroupTopN";
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    if (limit <= 0) {
      return;
    }
    MemoryAccount memory = context.memory();
    List<Type> types = types();
    SortLayout layout = SortLayout.ofWholeRows(types, groupBy, orderBy);
    ExternalSort external = new ExternalSort(layout, 0, context);
    List<RowRun> candidates =
        new TopNSink(
                layout,
                limit,
                kind,
                () -> new GroupBounds(layout, memory.pageable()),
                external,
                context)
            .collect(
                input,
                context.filters().stream()
                    .filter(filter -> groupBy.contains(filter.column()))
                    .toList());
    if (!external.isEmpty()) {
      external.merge(false, SortedRows.emitter(0, Long.MAX_VALUE, types, output));
      return;
    }
    RowTable table = RowTable.concatenate(layout.types(), candidates, Workers.all(context), memory);
    context.emit(
        new RangeSource(
            table.size(), context.batchSize(), () -> new TableReader(table, types, memory)),
        output);
  }
}
