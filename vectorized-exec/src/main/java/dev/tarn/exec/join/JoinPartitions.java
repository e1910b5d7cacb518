package dev.tarn.exec.join;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.type.Type;
import dev.tarn.exec.hash.Hashing;
import dev.tarn.exec.row.SlotForm;
import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.exec.runtime.Sink;
import dev.tarn.exec.runtime.Worker;
import dev.tarn.exec.spill.BlockList;
import dev.tarn.exec.spill.RowSpiller;
import dev.tarn.exec.spill.SpilledRows;
import dev.tarn.runtime.memory.MemoryAccount;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** One side of a join in temporary files, split by the hash of its equality keys. */
final class JoinPartitions implements Sink<JoinPartitions.Writer> {
  private static final long MEMORY_FOR_MANY_PARTS = 100_000_000;

  private final String name;
  private final JoinShape shape;
  private final boolean isBuildSide;
  private final int level;
  private final int bits;
  private final OperatorContext context;
  private final MemoryAccount memory;
  private final List<RowSpiller> spillers = new CopyOnWriteArrayList<>();

  private JoinPartitions(
      String name,
      JoinShape shape,
      boolean isBuildSide,
      int level,
      int bits,
      OperatorContext context,
      MemoryAccount memory) {
    this.name = name;
    this.shape = shape;
    this.isBuildSide = isBuildSide;
    this.level = level;
    this.bits = bits;
    this.context = context;
    this.memory = memory;
  }

  /**
   * Creates the partitions for the build side's stored fields. Each {@code level} of recursion uses
   * a different hash.
   */
  static JoinPartitions ofBuildSide(
      String name, JoinShape shape, int level, OperatorContext context, MemoryAccount memory) {
    return new JoinPartitions(
        name, shape, true, level, memory.limit() < MEMORY_FOR_MANY_PARTS ? 4 : 6, context, memory);
  }

  /** Creates empty partitions for the probe side, which are split by the same hash as these. */
  JoinPartitions forProbeSide() {
    return new JoinPartitions(name, shape, false, level, bits, context, memory);
  }

  /** The last part, which is for the rows with a NULL in an IN key of a null-aware join. */
  int partOfNulls() {
    return 1 << bits;
  }

  /**
   * The rows of some partitions. For a range join, one worker wrote the build side in sorted order,
   * and that order is kept.
   */
  SpilledRows rows(IntStream parts) {
    List<BlockList> lists =
        parts
            .boxed()
            .flatMap(part -> spillers.stream().map(spiller -> spiller.part(part)))
            .toList();
    return new SpilledRows(name, types(), lists, isBuildSide && shape.isRange());
  }

  Writer newWriter() {
    return new Writer();
  }

  @Override
  public Writer newState(Worker worker) {
    return newWriter();
  }

  @Override
  public void combine(List<Writer> writers) {
    context.parallel(writers.size(), (_, index) -> writers.get(index).finish());
  }

  private List<Type> types() {
    return isBuildSide
        ? shape.fields.stream().map(field -> SlotForm.slotType(field.type())).toList()
        : shape.probe().types();
  }

  /** One worker's part of the files. */
  final class Writer implements BatchConsumer {
    private final List<JoinShape.Key> keys = shape.keys.subList(0, shape.equalities());
    private final boolean nullAware = shape.isNullAware();
    private final MemoryAccount scratch = memory.child();
    private final SlotForm[] forms =
        SlotForm.array(
            keys.stream()
                .map(key -> isBuildSide ? SlotForm.slotType(key.type()) : key.type())
                .toList(),
            scratch);
    private final long[] hashes = new long[context.batchSize()];
    private final byte[] parts = new byte[context.batchSize()];
    private final RowSpiller spiller = new RowSpiller(types(), partOfNulls() + 1, context, memory);

    private Writer() {
      spillers.add(spiller);
    }

    @Override
    public boolean push(Batch batch) {
      Column[] columns = new Column[forms.length];
      Arrays.setAll(
          columns,
          i ->
              isBuildSide
                  ? forms[i].pack(batch.column(keys.get(i).field()))
                  : forms[i].key(batch.column(keys.get(i).probe())));
      Hashing.hash(columns, batch.size(), hashes);
      choose(hashes, batch.size(), level, bits, parts);
      if (nullAware) {
        setAsideNulls(new Batch(batch.size(), columns));
      }
      spiller.add(batch, parts);
      return true;
    }

    void finish() {
      spiller.finish();
      scratch.close();
    }

    private void setAsideNulls(Batch keyColumns) {
      for (int row = 0; row < keyColumns.size(); row++) {
        if (shape.hasNullInKey(keyColumns, row)) {
          parts[row] = (byte) partOfNulls();
        }
      }
    }
  }

  /** Hashes again, so that a part's rows are still spread over all slots of its index. */
  private static void choose(long[] hashes, int count, int level, int bits, byte[] parts) {
    for (int row = 0; row < count; row++) {
      parts[row] = (byte) (Hashing.ofWord(hashes[row] + level) >>> -bits);
    }
  }
}
