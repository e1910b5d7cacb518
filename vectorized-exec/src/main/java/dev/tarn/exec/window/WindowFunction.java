package dev.tarn.exec.window;

import dev.tarn.api.column.Column;

/** A call that is ready to be computed on sorted rows. It is made before any worker reads them. */
interface WindowFunction {
  Evaluator newEvaluator();

  /** One worker's part of a function. */
  interface Evaluator {
    /** The results for a batch of rows, valid until the next call. */
    Column evaluate(BatchPosition batch);
  }
}
