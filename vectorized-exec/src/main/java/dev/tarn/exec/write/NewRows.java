package dev.tarn.exec.write;

import dev.tarn.exec.runtime.BatchConsumer;
import dev.tarn.exec.runtime.Worker;

/** Brings the rows of all workers to a write's outputs. */
interface NewRows {
  /** Called at most once for each worker. */
  BatchConsumer newLane(Worker worker);

  /** Called after the last batch. Finishes all outputs. */
  void finish();
}
