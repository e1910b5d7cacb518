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
  public Column apply(KernelContext context) {
    Column maps = entries.apply(context);
    for (int row = 0; row < context.size(); row++) {
      Elements keys = Elements.of(maps, row).field(0);
      context.heap().restart();
      if (new SortedElements(keys, context.heap()).distinct().cardinality() != keys.size()) {
        context.reject(row, MapKeys::collision);
      }
    }
    context.heap().release();
    return maps.withValidity(context.validity());
  }
}
