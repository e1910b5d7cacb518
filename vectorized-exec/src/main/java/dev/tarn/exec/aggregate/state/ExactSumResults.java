package dev.tarn.exec.aggregate.state;

import static dev.tarn.exec.aggregate.state.ExactSum.HIGH;
import static dev.tarn.exec.aggregate.state.ExactSum.LOW;
import static dev.tarn.exec.aggregate.state.ExactSum.TOP;

import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuffer;
import dev.tarn.api.column.Slots;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Reads sums and averages from the states of an {@link ExactSum}. */
public final class ExactSumResults {
  private static final BigInteger DECIMAL_LIMIT = BigInteger.TEN.pow(DecimalType.MAX_PRECISION);
  private static final long LIMIT_LOW = DECIMAL_LIMIT.longValue();
  private static final long LIMIT_HIGH = DECIMAL_LIMIT.shiftRight(Long.SIZE).longValue();

  private final Type argument;
  private final ColumnBuffer buffer;

  public ExactSumResults(Type argument, Workspace workspace) {
    this.argument = argument;
    buffer = new ColumnBuffer(workspace.memory());
  }

  /** Gives sums in the layout {@code LONG} whenever a whole batch fits. */
  public Finisher sums(Type type) {
    return (states, first, count) -> {
      MemorySegment validity = Results.validity(states, first, count, buffer);
      if (fitWords(states, first, count)) {
        MemorySegment values = Results.words(states, first, count, LOW, buffer);
        return Column.flat(type, Layout.LONG, count, values, validity);
      }
      MemorySegment values = buffer.values(Layout.INT128, count);
      for (int i = 0; i < count; i++) {
        long low = states.get(first + i, LOW);
        Slots.setPair(values, i, low, highWord(states, first + i, low, type));
      }
      return Column.flat(type, Layout.INT128, count, values, validity);
    };
  }

  public Finisher averages() {
    int scale = argument instanceof DecimalType decimal ? decimal.scale() : 0;
    double unit = BigDecimal.TEN.pow(scale).doubleValue();
    return (states, first, count) -> {
      MemorySegment values = buffer.values(Layout.DOUBLE, count);
      for (int i = 0; i < count; i++) {
        int state = first + i;
        double upper = (top(states, state) * 0x1p64) + states.get(state, HIGH);
        double sum = (upper * 0x1p64) + states.get(state, LOW);
        Slots.setDouble(values, i, sum / (states.get(state, 0) * unit));
      }
      MemorySegment validity = Results.validity(states, first, count, buffer);
      return Column.flat(ScalarType.DOUBLE, Layout.DOUBLE, count, values, validity);
    };
  }

  private boolean fitWords(States states, int first, int count) {
    long upper = 0;
    for (int state = first; state < first + count; state++) {
      upper |= states.get(state, HIGH) | top(states, state);
    }
    return upper == 0;
  }

  private long top(States states, int state) {
    return argument.isWide() ? states.get(state, TOP) : 0;
  }

  /** The upper 64 bits of a sum in two's complement, if the type can hold it. */
  private long highWord(States states, int state, long low, Type type) {
    long digit = states.get(state, HIGH);
    long high = digit + (low >> 63);
    long top = top(states, state) - (high > digit ? 1 : 0);
    if (top != 0 || !type.isWide() || (type instanceof DecimalType && !fitsDecimal(low, high))) {
      throw Results.outOfRange("The sum", type);
    }
    return high;
  }

  private static boolean fitsDecimal(long low, long high) {
    long sizeLow = high < 0 ? -low : low;
    long sizeHigh = high < 0 ? ~high + (low == 0 ? 1 : 0) : high;
    return sizeHigh == LIMIT_HIGH
        ? Long.compareUnsigned(sizeLow, LIMIT_LOW) < 0
        : Long.compareUnsigned(sizeHigh, LIMIT_HIGH) < 0;
  }
}
