package dev.tarn.exec.expression;

/** A condition compiled for one {@link EvaluationScope}. */
interface RowFilter {
  /** Writes which of the scope's current rows pass, ascending, and returns their count. */
  int select(int[] selected);
}
