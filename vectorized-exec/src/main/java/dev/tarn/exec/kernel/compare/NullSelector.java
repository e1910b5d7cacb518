package dev.tarn.exec.kernel.compare;

import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.Selections;
import dev.tarn.exec.kernel.Selector;
import java.lang.foreign.MemorySegment;

/** IS NULL and IS NOT NULL. */
public record NullSelector(boolean wantsNull) implements Selector {
  @Override
  public int select(KernelContext context, int[] selected) {
    MemorySegment validity = context.argument(0).validity();
    if (validity == null) {
      return wantsNull ? 0 : Selections.all(context.size(), selected);
    }
    return Selections.ofBits(validity, !wantsNull, context.size(), selected);
  }
}
