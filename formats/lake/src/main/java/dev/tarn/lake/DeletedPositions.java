package dev.tarn.lake;

import java.util.function.LongConsumer;

/** The deleted rows of one data file, which are read only once the file is. Any thread may ask. */
public interface DeletedPositions {
  DeletedPositions NONE = _ -> {};

  /** Gives the positions, in any order and any number of times each. */
  void forEach(LongConsumer positions);
}
