package dev.tarn.exec.write;

import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Worker;

/** Writes the rows that a statement adds, from all workers, to the outputs of a table write. */
interface RowWriter {
  /** Called at most once for each worker. */
  BatchConsumer newWorkerConsumer(Worker worker);

  /** Called after the last batch. Finishes all outputs. */
  void finish();
}
