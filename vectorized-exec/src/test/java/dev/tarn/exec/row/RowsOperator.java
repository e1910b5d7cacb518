package dev.tarn.exec.row;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.exec.runtime.RuntimeFilter;
import dev.tarn.exec.runtime.Source;
import dev.tarn.exec.runtime.Worker;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows as a parallel source, in batches of changing sizes and encodings. */
public record RowsOperator(List<Type> types, List<List<@Nullable Object>> rows)
    implements Operator {
  private static final int BATCHES_PER_MORSEL = 3;

  @Override
  public List<Operator> inputs() {
    return List.of();
  }

  @Override
  public String name() {
    return "Rows";
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    int morselRows = BATCHES_PER_MORSEL * context.batchSize();
    context.emit(
        new Source() {
          @Override
          public int morselCount() {
            return Math.ceilDiv(rows.size(), morselRows);
          }

          @Override
          public Producer newProducer(Worker worker) {
            return (morsel, rest) ->
                push(
                    morsel * morselRows,
                    Math.min(rows.size(), (morsel + 1) * morselRows),
                    context,
                    rest);
          }
        },
        output);
  }

  private boolean push(int start, int end, OperatorContext context, BatchConsumer output) {
    Random random = new Random(start);
    for (int from = start; from < end; ) {
      int to = Math.min(end, from + 1 + random.nextInt(context.batchSize()));
      try (Allocator memory = context.memory().child()) {
        List<List<@Nullable Object>> kept = rows.subList(from, to);
        for (RuntimeFilter filter : context.filters()) {
          kept = filter(kept, filter, memory);
        }
        context.count("rows read", kept.size());
        if (!kept.isEmpty() && !output.push(batch(kept, random, memory))) {
          return false;
        }
      }
      from = to;
    }
    return true;
  }

  /** Drops every row that the tester or the domain allows it to. */
  private List<List<@Nullable Object>> filter(
      List<List<@Nullable Object>> all, RuntimeFilter filter, Allocator memory) {
    int[] selected = new int[all.size()];
    Batch batch = Batch.of(all.size(), flat(all, filter.column(), memory));
    int count = filter.test().newTester(memory).select(batch, selected);
    Domain domain = filter.test().domain();
    return Arrays.stream(selected, 0, count)
        .mapToObj(all::get)
        .filter(
            row -> {
              Object value = row.get(filter.column());
              return value == null ? domain.containsNull() : domain.overlaps(value, value);
            })
        .toList();
  }

  private Batch batch(List<List<@Nullable Object>> some, Random random, Allocator memory) {
    Column[] columns = new Column[types.size()];
    for (int i = 0; i < columns.length; i++) {
      int index = i;
      Column flat = flat(some, i, memory);
      if (some.stream()
          .allMatch(row -> Objects.equals(row.get(index), some.getFirst().get(index)))) {
        columns[i] = flat.repeat(some.size());
      } else if (!flat.type().isNested() && random.nextBoolean()) {
        MemorySegment indexes = memory.allocate((long) some.size() * Integer.BYTES);
        IntStream.range(0, some.size())
            .forEach(row -> Slots.setInt(indexes, row, some.size() - 1 - row));
        columns[i] = Column.encoded(flat(some.reversed(), i, memory), some.size(), indexes);
      } else {
        columns[i] = flat;
      }
    }
    return new Batch(some.size(), columns);
  }

  /** A flat column, which for a wide type is narrow where its values allow. */
  private Column flat(List<List<@Nullable Object>> some, int index, Allocator memory) {
    Type type = types.get(index);
    List<@Nullable Object> values = new ArrayList<>();
    some.forEach(row -> values.add(row.get(index)));
    Column column = Values.column(type, values, memory);
    if (!type.isWide() || !SlotCopies.fitLongs(column, 0, column.size())) {
      return column;
    }
    MemorySegment narrow = memory.allocate((long) column.size() * Long.BYTES);
    SlotCopies.copy(column, 0, column.size(), Layout.LONG, narrow, 0);
    return Column.flat(type, Layout.LONG, column.size(), narrow, column.validity());
  }
}
