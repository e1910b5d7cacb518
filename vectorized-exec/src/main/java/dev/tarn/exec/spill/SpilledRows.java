package dev.tarn.exec.spill;

import dev.tarn.api.column.Batch;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.SlotForm;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Pipeline;
import dev.tarn.exec.runtime.Source;
import dev.tarn.exec.runtime.Worker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rows that {@link RowSpiller}s wrote, as an input of the operator that spilled them.
 *
 * @param ordered whether they must come in the order of the lists
 */
public record SpilledRows(String name, List<Type> types, List<BlockList> lists, boolean ordered)
    implements Operator {
  private static final int MORSEL_ROWS = 1 << 15;

  private record Morsel(BlockList list, int from, int to) {}

  public long rowCount() {
    return lists.stream().mapToLong(BlockList::rowCount).sum();
  }

  public SpilledRows followedBy(SpilledRows more) {
    return new SpilledRows(
        name, types, Stream.concat(lists.stream(), more.lists.stream()).toList(), ordered);
  }

  /** Only the rows of the first block. The result is empty only if there are no rows at all. */
  public SpilledRows firstBlock() {
    return new SpilledRows(
        name,
        types,
        lists.stream()
            .filter(list -> list.blockCount() > 0)
            .limit(1)
            .map(BlockList::firstBlock)
            .toList(),
        ordered);
  }

  @Override
  public List<Operator> inputs() {
    return List.of();
  }

  @Override
  public void run(OperatorContext context, Pipeline output) {
    List<Morsel> morsels = morsels();
    context.emit(
        new Source() {
          @Override
          public int morselCount() {
            return morsels.size();
          }

          @Override
          public boolean isOrdered() {
            return ordered;
          }

          @Override
          public Producer newProducer(Worker worker) {
            BlockReader reader =
                new BlockReader(types.stream().map(SlotForm::slotType).toList(), context.memory());
            SlotForm[] forms = SlotForm.array(types, context.memory());
            return (morsel, consumer) -> push(morsels.get(morsel), reader, forms, consumer);
          }
        },
        output);
  }

  private List<Morsel> morsels() {
    List<Morsel> morsels = new ArrayList<>();
    for (BlockList list : lists) {
      for (int to = 0; to < list.blockCount(); ) {
        int from = to;
        for (int rows = 0; rows < MORSEL_ROWS && to < list.blockCount(); to++) {
          rows += list.size(to);
        }
        morsels.add(new Morsel(list, from, to));
      }
    }
    return morsels;
  }

  private static boolean push(
      Morsel morsel, BlockReader reader, SlotForm[] forms, BatchConsumer output) {
    for (int block = morsel.from; block < morsel.to; block++) {
      Batch batch = reader.read(morsel.list, block);
      Arrays.setAll(batch.columns(), i -> forms[i].unpack(batch.column(i)));
      if (!output.push(batch)) {
        return false;
      }
    }
    return true;
  }
}
