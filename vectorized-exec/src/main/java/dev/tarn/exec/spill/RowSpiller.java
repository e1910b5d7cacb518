package dev.tarn.exec.spill;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.SlotForm;
import dev.tarn.exec.runtime.OperatorContext;
import dev.tarn.runtime.memory.MemoryAccount;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes one thread's rows of any types to numbered parts, in each of which they keep their order.
 * It collects many batches first, so that each part gets blocks of a useful size.
 */
public final class RowSpiller {
  /** The most parts that there can be. */
  public static final int MAX_PARTS = Byte.MAX_VALUE;

  private static final int MAX_ROWS = 1 << 16;
  private static final long MAX_BYTES = 4 << 20;
  private static final int SHARE_OF_LIMIT = 64;

  private final int batchSize;
  private final MemoryAccount buffers;
  private final SlotForm[] forms;
  private final List<ColumnBuilder> pending;
  private final BlockWriter writer;
  private final BlockList[] parts;
  private final long mostBytes;
  private final int mostRows;
  private final int[] block;
  private byte[] partOfRow = {};
  private char[] byPart = {};
  private int size;
  private long bytesWhenEmpty;

  /** The rows last until {@code memory} is closed. */
  public RowSpiller(
      List<Type> types, int partCount, OperatorContext context, MemoryAccount memory) {
    batchSize = context.batchSize();
    buffers = memory.child();
    forms = SlotForm.array(types, buffers);
    pending =
        types.stream().map(type -> new ColumnBuilder(SlotForm.slotType(type), buffers)).toList();
    writer = new BlockWriter(memory);
    parts = new BlockList[partCount];
    Arrays.setAll(parts, _ -> writer.newList());
    mostBytes = Math.min(MAX_BYTES, memory.limit() / SHARE_OF_LIMIT / context.threads());
    long rowBytes = 1 + pending.stream().mapToLong(column -> column.type().layout().bytes()).sum();
    mostRows = Integer.highestOneBit(Math.clamp(mostBytes / rowBytes, Batch.MAX_ROWS, MAX_ROWS));
    block = new int[batchSize];
  }

  /**
   * Adds each row of a batch to the part that {@code chosen} has for it, or with none to part 0.
   */
  public void add(Batch batch, byte @Nullable [] chosen) {
    if (size + batch.size() > mostRows || buffers.used() - bytesWhenEmpty > 2 * mostBytes) {
      writePending();
    }
    for (int i = 0; i < forms.length; i++) {
      Column column = batch.column(i);
      pending.get(i).appendAll(column.type().isNested() ? forms[i].pack(column) : column);
    }
    if (size + batch.size() > partOfRow.length) {
      partOfRow = Arrays.copyOf(partOfRow, Math.min(mostRows, 2 * (size + batch.size())));
    }
    if (chosen != null) {
      System.arraycopy(chosen, 0, partOfRow, size, batch.size());
    }
    size += batch.size();
  }

  /** Writes the last rows, and frees the buffers. */
  public void finish() {
    writePending();
    writer.flush();
    buffers.close();
  }

  /** The rows of one part, once it is finished. */
  public BlockList part(int index) {
    return parts[index];
  }

  private void writePending() {
    if (byPart.length < size) {
      byPart = new char[partOfRow.length];
    }
    int[] ends = sortByPart(partOfRow, size, parts.length, byPart);
    List<Column> columns = pending.stream().map(ColumnBuilder::build).toList();
    int from = 0;
    for (int part = 0; part < parts.length; part++) {
      while (from < ends[part]) {
        int count = Math.min(batchSize, ends[part] - from);
        for (int i = 0; i < count; i++) {
          block[i] = byPart[from + i];
        }
        writer.write(columns, block, count, parts[part]);
        from += count;
      }
    }
    pending.forEach(ColumnBuilder::clear);
    size = 0;
    bytesWhenEmpty = buffers.used();
  }

  /** Lists the rows part by part, and returns where each part ends. */
  private static int[] sortByPart(byte[] partOfRow, int size, int partCount, char[] rows) {
    int[] cursors = new int[partCount + 1];
    for (int row = 0; row < size; row++) {
      cursors[partOfRow[row] + 1]++;
    }
    for (int part = 0; part < partCount; part++) {
      cursors[part + 1] += cursors[part];
    }
    for (int row = 0; row < size; row++) {
      rows[cursors[partOfRow[row]]++] = (char) row;
    }
    return cursors;
  }
}
