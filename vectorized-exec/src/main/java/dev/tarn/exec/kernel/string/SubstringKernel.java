package dev.tarn.exec.kernel.string;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Views;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import java.lang.foreign.MemorySegment;

/** SQL's SUBSTRING. A long result refers to its argument's bytes, with no copy. */
public final class SubstringKernel implements Kernel {
  /** Above the length of any string, and small enough to add without overflow. */
  private static final long FAR = 1L << 61;

  private final TextCursor cursor;

  public SubstringKernel(Allocator memory) {
    cursor = new TextCursor(memory);
  }

  @Override
  public Column apply(KernelContext context) {
    Column text = context.flat(0);
    Column starts = context.argument(1);
    Column counts = context.argumentCount() > 2 ? context.argument(2) : null;
    MemorySegment results = context.values(Layout.VIEW);
    for (int row = 0; row < context.size(); row++) {
      long skipped = Math.clamp(Slots.getLong(starts.values(), starts.slot(row)), -FAR, FAR) - 1;
      long count =
          counts == null
              ? 2 * FAR
              : Math.min(Slots.getLong(counts.values(), counts.slot(row)), 2 * FAR);
      if (count < 0) {
        context.reject(row, () -> Errors.invalid("The length of a substring cannot be negative"));
        count = 0;
      }
      MemorySegment data = cursor.moveTo(text.values(), text.buffers(), row);
      long from = cursor.skip(data, cursor.start(), skipped);
      long to = cursor.skip(data, from, count + Math.min(skipped, 0));
      Views.set(results, row, data, (int) Slots.high(text.values(), row), from, (int) (to - from));
    }
    return context.result(text.buffers());
  }
}
