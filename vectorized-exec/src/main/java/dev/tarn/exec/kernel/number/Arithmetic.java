package dev.tarn.exec.kernel.number;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.ExactNumbers;
import dev.tarn.exec.kernel.Int128;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.runtime.VectorApi;
import java.lang.foreign.MemorySegment;

/**
 * The arithmetic operators on numbers of one type. A loop with no branches computes the batch in 64
 * bits and notes whether anything may be amiss. Only then are NULLs looked at, and the batch redone
 * in 128 bits if the type is wide.
 */
public enum Arithmetic implements Kernel {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER;

  @Override
  public Column apply(KernelContext frame) {
    Column left = frame.narrow(0);
    Column right = frame.narrow(1);
    if (left.isConstant() && right.isConstant()) {
      left = frame.flat(0);
    }
    if (left.layout() == Layout.DOUBLE) {
      return applyToDoubles(frame, left, right);
    }
    if (left.layout() == Layout.LONG && right.layout() == Layout.LONG) {
      MemorySegment results = frame.values(Layout.LONG);
      boolean suspect =
          VectorApi.isPresent()
              ? VectorArithmeticLoops.longs(this, left, right, results)
              : ArithmeticLoops.longs(this, left, right, results);
      if (!suspect || fitsLongs(frame)) {
        ExactNumbers.checkRange(frame);
        return frame.result(Layout.LONG);
      }
    }
    if (!frame.type().isWide()) {
      throw Errors.outOfRange(frame.type());
    }
    return applyInt128(frame);
  }

  private boolean fitsLongs(KernelContext frame) {
    Int128 left = new Int128();
    Int128 right = new Int128();
    for (int row = 0; row < frame.size(); row++) {
      if (frame.isValid(row)
          && !compute(left.load(frame.argument(0), row), right.load(frame.argument(1), row))
              .fitsLong()) {
        return false;
      }
    }
    return true;
  }

  private Column applyInt128(KernelContext frame) {
    MemorySegment results = frame.values(Layout.INT128);
    Int128 left = new Int128();
    Int128 right = new Int128();
    try {
      for (int row = 0; row < frame.size(); row++) {
        if (frame.isValid(row)) {
          compute(left.load(frame.argument(0), row), right.load(frame.argument(1), row));
          if (!left.fits(frame.type())) {
            throw Errors.outOfRange(frame.type());
          }
        }
        Slots.setPair(results, row, left.low(), left.high());
      }
    } catch (ArithmeticException _) {
      throw Errors.outOfRange(frame.type());
    }
    return frame.result(Layout.INT128);
  }

  private Int128 compute(Int128 left, Int128 right) {
    if (divides() && right.signum() == 0) {
      throw Errors.divisionByZero();
    }
    return switch (this) {
      case ADD -> left.add(right);
      case SUBTRACT -> left.subtract(right);
      case MULTIPLY -> left.multiply(right);
      case DIVIDE -> left.divide(right);
      case REMAINDER -> left.remainder(right);
    };
  }

  private boolean divides() {
    return this == DIVIDE || this == REMAINDER;
  }

  private Column applyToDoubles(KernelContext frame, Column left, Column right) {
    MemorySegment results = frame.values(Layout.DOUBLE);
    boolean suspect = ArithmeticLoops.doubles(this, left, right, results);
    if (frame.type() == ScalarType.REAL) {
      suspect = ArithmeticLoops.roundToFloats(results, frame.size());
    }
    for (int row = 0; suspect && row < frame.size(); row++) {
      double x = Slots.getDouble(left.values(), left.slot(row));
      double y = Slots.getDouble(right.values(), right.slot(row));
      if (divides() && y == 0 && !Double.isNaN(x)) {
        frame.reject(row, Errors::divisionByZero);
      } else if (Double.isInfinite(Slots.getDouble(results, row))
          && Double.isFinite(x)
          && Double.isFinite(y)) {
        frame.reject(row, () -> Errors.outOfRange(frame.type()));
      }
    }
    return frame.result(Layout.DOUBLE);
  }
}
