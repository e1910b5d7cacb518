package dev.tarn.exec.write;

import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.RowOutput;

/**
 * A part of an output, such as a row group, that has not been appended to the output yet. It owns
 * the part's memory.
 */
final class OpenPart {
  private final RowOutput output;
  private final Allocator memory;
  private final RowOutput.Part part;
  private long rows;

  OpenPart(RowOutput output, Allocator parent) {
    this.output = output;
    memory = parent.child();
    part = output.newPart(memory);
  }

  void write(Batch batch) {
    part.write(batch);
    rows += batch.size();
  }

  long bytes() {
    return memory.used();
  }

  boolean isFull(WriteBudget budget) {
    return rows >= budget.partRows() || bytes() >= budget.bytesPerWorker();
  }

  void seal() {
    part.seal();
  }

  /** Appends the sealed part, and frees it. */
  void append() {
    synchronized (output) {
      part.append();
    }
    memory.close();
  }

  void sealAndAppend() {
    seal();
    append();
  }
}
