package dev.tarn.lake;

import java.util.function.LongConsumer;

/**
 * The deleted rows of one data file. They are loaded only when that file is read. Any thread may
 * call it.
 */
public interface DeletedPositions {
  DeletedPositions NONE = _ -> {};

  /** Gives the positions, in any order and any number of times each. */
  void forEach(LongConsumer positions);
}
