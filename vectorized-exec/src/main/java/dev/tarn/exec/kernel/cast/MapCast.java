package dev.tarn.exec.kernel.cast;

import dev.tarn.api.column.Column;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.list.Elements;
import dev.tarn.exec.kernel.list.SortedElements;
import dev.tarn.exec.kernel.nested.MapKeys;

/**
 * Casts maps to another type of key, and rejects those whose keys become equal. TRY_CAST also
 * rejects a map with a key that it has made NULL.
 */
record MapCast(Kernel entries) implements Kernel {
  @Override
  public Column apply(KernelContext frame) {
    Column maps = entries.apply(frame);
    for (int row = 0; row < frame.size(); row++) {
      Elements keys = Elements.of(maps, row).field(0);
      frame.heap().restart();
      if (new SortedElements(keys, frame.heap()).distinct().cardinality() != keys.size()) {
        frame.reject(row, MapKeys::collision);
      }
    }
    frame.heap().release();
    return maps.withValidity(frame.validity());
  }
}
