package dev.tarn.runtime.memory;

import java.io.IOException;

/** Lets tests inject failures into allocations and into the use of temporary files. */
public interface Faults {
  Faults NONE = new Faults() {};

  /** Whether the next allocation is refused as if the limit were reached. */
  default boolean refusesAllocation() {
    return false;
  }

  /** Called before a temporary file is made, read, written or mapped. */
  default void beforeFileAccess() throws IOException {}
}
