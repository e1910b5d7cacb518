package dev.tarn.exec.kernel.cast;

import dev.tarn.api.column.Column;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Layout;
import dev.tarn.exec.kernel.ExactNumbers;
import dev.tarn.exec.kernel.Int128;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import java.lang.foreign.MemorySegment;
import java.math.RoundingMode;

/**
 * Brings one side of a comparison to the larger scale of the other, and never fails. A value that
 * would need more than 38 digits becomes the first number past them, with its sign. Every value of
 * the other side compares with that number as it does with the true one.
 */
public final class DecimalAlignment implements Kernel {
  @Override
  public Column apply(KernelContext context) {
    Column source = context.narrow(0);
    int digits = ExactNumbers.scale(context.type()) - ExactNumbers.scale(source.type());
    Column scaled = NumberCasts.scaleUpLongs(context, digits);
    if (scaled != null) {
      return scaled;
    }
    int room = DecimalType.MAX_PRECISION - digits;
    MemorySegment results = context.values(Layout.INT128);
    Int128 value = new Int128();
    for (int row = 0; row < context.size(); row++) {
      if (value.load(context.argument(0), row).hasAtMostDigits(room)) {
        value.shiftDigits(digits, RoundingMode.UNNECESSARY);
      } else {
        value.set(value.signum()).shiftDigits(DecimalType.MAX_PRECISION, RoundingMode.UNNECESSARY);
      }
      value.store(results, Layout.INT128, row);
    }
    return context.result(Layout.INT128);
  }
}
