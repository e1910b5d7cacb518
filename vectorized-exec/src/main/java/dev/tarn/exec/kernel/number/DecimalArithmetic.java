package dev.tarn.exec.kernel.number;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.ExactNumbers;
import dev.tarn.exec.kernel.Int128;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import java.lang.foreign.MemorySegment;

/** The operators on decimals whose results may be rounded to the scale of the frame's type. */
public enum DecimalArithmetic implements Kernel {
  MULTIPLY,
  DIVIDE;

  @Override
  public Column apply(KernelContext frame) {
    int left = ExactNumbers.scale(frame.argument(0).type());
    int right = ExactNumbers.scale(frame.argument(1).type());
    int result = ExactNumbers.scale(frame.type());
    if (this == MULTIPLY) {
      int dropped = left + right - result;
      return dropped == 0 ? Arithmetic.MULTIPLY.apply(frame) : applyWide(frame, dropped);
    }
    int shift = result - left + right;
    return shift <= DecimalType.MAX_LONG_PRECISION && divideLongs(frame, Int128.powerOfTen(shift))
        ? frame.result(Layout.LONG)
        : applyWide(frame, shift);
  }

  /** Divides in 64 bits, if the dividends times a power of ten fit them. */
  private static boolean divideLongs(KernelContext frame, long factor) {
    frame.narrow(0);
    Column dividends = frame.flat(0);
    Column divisors = frame.narrow(1);
    long limit = Long.MAX_VALUE / factor;
    if (dividends.layout() != Layout.LONG
        || divisors.layout() != Layout.LONG
        || !ExactNumbers.allWithin(dividends.values(), frame.size(), -limit, limit)) {
      return false;
    }
    MemorySegment results = frame.values(Layout.LONG);
    long constant = divisors.isConstant() ? Slots.getLong(divisors.values(), 0) : 0;
    if (constant != 0 && factor % constant == 0) {
      ExactNumbers.multiply(dividends.values(), factor / constant, results, frame.size());
    } else {
      divideEach(frame, dividends.values(), factor, divisors, results);
    }
    ExactNumbers.checkRange(frame);
    return true;
  }

  private static void divideEach(
      KernelContext frame,
      MemorySegment dividends,
      long factor,
      Column divisors,
      MemorySegment results) {
    for (int row = 0; row < frame.size(); row++) {
      long divisor = Slots.getLong(divisors.values(), divisors.slot(row));
      if (divisor == 0) {
        frame.reject(row, Errors::divisionByZero);
        Slots.setLong(results, row, 0);
      } else {
        long dividend = Slots.getLong(dividends, row) * factor;
        Slots.setLong(results, row, ExactNumbers.roundedQuotient(dividend, divisor));
      }
    }
  }

  /** Computes in 256 bits, and moves the point by some digits. */
  private Column applyWide(KernelContext frame, int digits) {
    Type type = frame.type();
    Layout layout = type.layout();
    MemorySegment results = frame.values(layout);
    WideDivision division = new WideDivision();
    Int128 left = new Int128();
    Int128 right = new Int128();
    try {
      for (int row = 0; row < frame.size(); row++) {
        if (frame.isValid(row)) {
          left.load(frame.argument(0), row);
          right.load(frame.argument(1), row);
          Int128.check(compute(division, left, right, digits).fits(type));
        }
        left.store(results, layout, row);
      }
    } catch (ArithmeticException _) {
      throw Errors.outOfRange(type);
    }
    return frame.result(layout);
  }

  private Int128 compute(WideDivision division, Int128 left, Int128 right, int digits) {
    if (this == MULTIPLY) {
      return division.multiplyAndDivide(left, right, Int128.widePowerOfTen(digits));
    }
    if (right.signum() == 0) {
      throw Errors.divisionByZero();
    }
    return division.shiftAndDivide(left, digits, right);
  }
}
