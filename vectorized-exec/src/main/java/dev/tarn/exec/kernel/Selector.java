package dev.tarn.exec.kernel;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import java.lang.foreign.MemorySegment;

/** A boolean kernel that finds rows directly, so that a filter needs no column of results. */
public interface Selector extends Kernel {
  /**
   * Writes the rows for which the function is true, ascending, and returns their count. Rows that
   * the context calls NULL may be among them.
   */
  int select(KernelContext context, int[] selected);

  @Override
  default Column apply(KernelContext context) {
    int[] selected = context.selection();
    int count = select(context, selected);
    MemorySegment flags = context.values(Layout.LONG);
    flags.asSlice(0, (long) context.size() * Long.BYTES).fill((byte) 0);
    for (int i = 0; i < count; i++) {
      Slots.setLong(flags, selected[i], 1);
    }
    return context.result(Layout.LONG);
  }
}
