package dev.tarn.exec.kernel;

import java.lang.foreign.MemorySegment;

/** IS NULL and IS NOT NULL. */
public record NullSelector(boolean wantsNull) implements Selector {
  @Override
  public int select(Frame frame, int[] selected) {
    MemorySegment validity = frame.argument(0).validity();
    if (validity == null) {
      return wantsNull ? 0 : Selections.all(frame.size(), selected);
    }
    return Selections.ofBits(validity, !wantsNull, frame.size(), selected);
  }
}
