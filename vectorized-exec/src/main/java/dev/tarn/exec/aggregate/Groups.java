package dev.tarn.exec.aggregate;

import dev.tarn.exec.runtime.Worker;
import java.util.function.Predicate;

/** The finished groups of an {@link Aggregation}, in parts that workers read independently. */
interface Groups {
  int partCount();

  /** Pushes the groups of a part, and returns false as soon as the consumer does. */
  boolean read(Worker worker, int part, Predicate<GroupBatch> consumer);
}
