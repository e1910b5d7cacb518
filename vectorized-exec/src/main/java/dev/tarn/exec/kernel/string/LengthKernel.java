package dev.tarn.exec.kernel.string;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Layout;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import java.lang.foreign.MemorySegment;

/** The number of characters in text. */
public final class LengthKernel implements Kernel {
  private final TextCursor cursor;

  public LengthKernel(Allocator memory) {
    cursor = new TextCursor(memory);
  }

  @Override
  public Column apply(KernelContext context) {
    Column text = context.flat(0);
    MemorySegment lengths = context.values(Layout.LONG);
    for (int row = 0; row < context.size(); row++) {
      MemorySegment data = cursor.moveTo(text.values(), text.buffers(), row);
      Slots.setLong(lengths, row, cursor.characters(data));
    }
    return context.result(Layout.LONG);
  }
}
