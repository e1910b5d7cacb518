package dev.tarn.exec.expression;

import dev.tarn.api.column.Column;

/** An expression compiled for one {@link EvaluationScope}. */
interface Node {
  /** The values for the scope's current rows, in any encoding, valid until those change. */
  Column evaluate();
}
