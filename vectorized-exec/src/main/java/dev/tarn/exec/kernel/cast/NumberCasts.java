package dev.tarn.exec.kernel.cast;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.Doubles;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.ExactNumbers;
import dev.tarn.exec.kernel.Frame;
import dev.tarn.exec.kernel.Int128;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.Row;
import dev.tarn.exec.kernel.RowKernel;
import dev.tarn.exec.kernel.ValueText;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Casts among numbers and booleans. Each has a tight loop for the batches that fit 64 bits. */
final class NumberCasts {
  /** Whole numbers up to here are exact as doubles. */
  private static final long EXACT_DOUBLE = 1L << 53;

  private NumberCasts() {}

  static Kernel kernel(Type from, Type to) {
    boolean fromFloating = from.layout() == Layout.DOUBLE;
    if (to == ScalarType.BOOLEAN) {
      return new RowKernel(
          row ->
              row.setBoolean(
                  fromFloating ? row.getDouble(0) != 0 : row.getInt128(0).signum() != 0));
    }
    if (fromFloating) {
      return new RowKernel(
          to.layout() == Layout.DOUBLE
              ? NumberCasts::resizeFloating
              : NumberCasts::floatingToExact);
    }
    if (to.layout() == Layout.DOUBLE) {
      return NumberCasts::exactToFloating;
    }
    int digits = ExactNumbers.scale(to) - ExactNumbers.scale(from);
    Kernel general = new RowKernel(row -> rescale(row, digits));
    return digits < 0 || digits > DecimalType.MAX_LONG_PRECISION
        ? general
        : frame -> scaleUp(frame, Int128.powerOfTen(digits), general);
  }

  private static Column scaleUp(Frame frame, long factor, Kernel general) {
    Type to = frame.type();
    frame.narrow(0);
    Column source = frame.flat(0);
    long low = ExactNumbers.smallest(to) / factor;
    long high = ExactNumbers.largest(to) / factor;
    boolean fits =
        source.layout() == Layout.LONG
            && ((ExactNumbers.smallest(source.type()) >= low
                    && ExactNumbers.largest(source.type()) <= high)
                || ExactNumbers.allWithin(source.values(), frame.size(), low, high));
    if (!fits) {
      return general.apply(frame);
    }
    if (factor == 1) {
      return source.as(to);
    }
    multiply(source.values(), factor, frame.values(Layout.LONG), frame.size());
    return frame.result(Layout.LONG);
  }

  private static void multiply(MemorySegment values, long factor, MemorySegment results, int size) {
    for (int row = 0; row < size; row++) {
      Slots.setLong(results, row, Slots.getLong(values, row) * factor);
    }
  }

  private static void rescale(Row row, int digits) {
    setIfFits(row, row.getInt128(0).shiftDigits(digits, RoundingMode.HALF_UP));
  }

  private static void setIfFits(Row row, Int128 value) {
    if (value.fits(row.frame().type())) {
      row.setExact(value);
    } else {
      rejectRange(row);
    }
  }

  private static void rejectRange(Row row) {
    row.reject(
        () ->
            Errors.outOfRange(
                ValueText.of(row.type(0), row.value(0), row.zone()), row.frame().type()));
  }

  private static Column exactToFloating(Frame frame) {
    frame.narrow(0);
    Column source = frame.flat(0);
    int scale = ExactNumbers.scale(source.type());
    int size = frame.size();
    MemorySegment results = frame.values(Layout.DOUBLE);
    if (source.layout() == Layout.LONG
        && scale <= DecimalType.MAX_LONG_PRECISION
        && (scale == 0
            || ExactNumbers.allWithin(source.values(), size, -EXACT_DOUBLE, EXACT_DOUBLE))) {
      divide(source.values(), (double) Int128.powerOfTen(scale), results, size);
    } else {
      Int128 value = new Int128();
      for (int row = 0; row < size; row++) {
        Slots.setDouble(results, row, value.load(source, row).toDouble(scale));
      }
    }
    for (int row = 0; frame.type() == ScalarType.REAL && row < size; row++) {
      Slots.setDouble(results, row, (float) Slots.getDouble(results, row));
    }
    return frame.result(Layout.DOUBLE);
  }

  private static void divide(
      MemorySegment values, double divisor, MemorySegment results, int size) {
    for (int row = 0; row < size; row++) {
      Slots.setDouble(results, row, (double) Slots.getLong(values, row) / divisor);
    }
  }

  private static void resizeFloating(Row row) {
    double value = row.getDouble(0);
    if (Double.isFinite(value) && Float.isInfinite((float) value)) {
      rejectRange(row);
    } else {
      row.setDouble((float) value);
    }
  }

  /** Halves round to even for an integer, and away from zero for a decimal. */
  private static void floatingToExact(Row row) {
    Type to = row.frame().type();
    double value = row.getDouble(0);
    double scaled = value * Doubles.powerOfTen(ExactNumbers.scale(to));
    if (!(Math.abs(scaled) < 0x1p127)) {
      rejectRange(row);
    } else if (!(to instanceof DecimalType decimal)) {
      setIfFits(row, row.getInt128(0).setWhole(Math.rint(value)));
    } else if (row.type(0) == ScalarType.DOUBLE
        ? Math.abs(scaled) < 1e15
        : Math.abs(scaled) < 1e6) {
      setIfFits(row, row.getInt128(0).setWhole(Doubles.roundHalfAway(scaled)));
    } else {
      // More digits than the source has: scaling in binary would make some up.
      String shortest =
          row.type(0) == ScalarType.REAL ? Float.toString((float) value) : Double.toString(value);
      BigDecimal rounded = new BigDecimal(shortest).setScale(decimal.scale(), RoundingMode.HALF_UP);
      setIfFits(row, row.getInt128(0).set(rounded.unscaledValue()));
    }
  }
}
