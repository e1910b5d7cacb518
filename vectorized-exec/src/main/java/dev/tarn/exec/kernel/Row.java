package dev.tarn.exec.kernel;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Slots;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.runtime.memory.HeapCharge;
import dev.tarn.runtime.memory.HeapSize;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one row, and the place for its result. What a getter returns is reused for the
 * next row.
 */
public final class Row {
  /** Strings up to this size in all are kept for the next batch. */
  private static final long MAX_KEPT_BYTES = 1 << 20;

  private final KernelContext context;
  private final Bytes[] texts;
  private final Int128[] numbers;
  private final @Nullable Memo[] memos;
  private final HeapCharge textHeap;
  private Bytes buffer;
  private final SessionZone zone;
  private ColumnBuilder results;
  private int index;

  private record Memo(Bytes text, Object value, HeapCharge heap) {}

  Row(KernelContext context) {
    this.context = context;
    texts = new Bytes[context.argumentCount()];
    numbers = new Int128[texts.length];
    memos = new Memo[texts.length];
    textHeap = new HeapCharge(context.memory());
    buffer = new Bytes(textHeap);
    Arrays.setAll(texts, _ -> new Bytes(textHeap));
    Arrays.setAll(numbers, _ -> new Int128());
    zone = new SessionZone(context.settings().zone());
    results = context.builder();
  }

  ColumnBuilder start() {
    for (int i = 0; i < texts.length; i++) {
      if (column(i).isConstant() && column(i).layout() == Layout.VIEW) {
        texts[i].load(column(i), 0);
      }
    }
    results = context.builder();
    return results;
  }

  void moveTo(int row) {
    index = row;
    heap().restart();
  }

  /**
   * Ends a batch, and releases the heap that huge values took so that the next function can use it.
   */
  void finish() {
    heap().release();
    if (textHeap.total() > MAX_KEPT_BYTES) {
      buffer = new Bytes(textHeap);
      Arrays.setAll(texts, _ -> new Bytes(textHeap));
      textHeap.release();
    }
  }

  /** The charge for objects that are made for this row, and grow with its values. */
  public HeapCharge heap() {
    return context.heap();
  }

  public KernelContext context() {
    return context;
  }

  /** The row's place in the batch. */
  public int index() {
    return index;
  }

  public SessionZone zone() {
    return zone;
  }

  /** The number of arguments. */
  public int count() {
    return texts.length;
  }

  public Column column(int argument) {
    return context.argument(argument);
  }

  public Type type(int argument) {
    return column(argument).type();
  }

  /** Where the argument's value is in its {@link #column}. */
  public int slot(int argument) {
    return column(argument).isFlat() ? index : 0;
  }

  public boolean isNull(int argument) {
    return column(argument).isNull(index);
  }

  public long getLong(int argument) {
    return Slots.getLong(column(argument).values(), slot(argument));
  }

  /** An optional argument. */
  public long getLong(int argument, long absent) {
    return argument < count() ? getLong(argument) : absent;
  }

  public double getDouble(int argument) {
    return Slots.getDouble(column(argument).values(), slot(argument));
  }

  /** The slot of an integer, decimal or UUID, which the caller may change. */
  public Int128 getInt128(int argument) {
    return numbers[argument].load(column(argument), index);
  }

  public Interval getInterval(int argument) {
    MemorySegment values = column(argument).values();
    return Interval.ofWords(Slots.low(values, slot(argument)), Slots.high(values, slot(argument)));
  }

  /** A string, which the caller must not change. */
  public Bytes text(int argument) {
    Column column = column(argument);
    return column.isConstant() ? texts[argument] : texts[argument].load(column, index);
  }

  /** An optional string. */
  public Bytes text(int argument, Bytes absent) {
    return argument < count() ? text(argument) : absent;
  }

  /** An argument as a String. It charges the heap for a result of about the same length. */
  public String string(int argument) {
    return string(argument, 1);
  }

  /**
   * An argument as a String. It charges the heap for a result up to {@code growth} times as long.
   */
  public String string(int argument, int growth) {
    Bytes text = text(argument);
    heap().add(HeapSize.stringCopies((long) growth * text.length()));
    return text.toString();
  }

  /** Parses a string argument. The result is cached until the string changes. */
  @SuppressWarnings("unchecked")
  public <T> T parsed(int argument, Function<String, T> parser) {
    Bytes text = text(argument);
    Memo memo = memos[argument];
    if (memo == null || !memo.text.sameAs(text)) {
      HeapCharge heap = memo == null ? new HeapCharge(context.memory()) : memo.heap;
      heap.cover(HeapSize.pattern(text.length()));
      memo = new Memo(new Bytes().append(text), parser.apply(text.toString()), heap);
      memos[argument] = memo;
    }
    return (T) memo.value;
  }

  /** A value as a Java object, for functions that are too rare to need more speed. */
  public @Nullable Object value(int argument) {
    heap().add(HeapSize.stringCopies(HeapSize.value(column(argument), index)) / 2);
    return Values.get(column(argument), index);
  }

  /** An empty string in which to build the result. */
  public Bytes buffer() {
    return buffer.clear();
  }

  /** Where the result goes, for nested and copied values. */
  public ColumnBuilder results() {
    return results;
  }

  /** Gives NULL if an argument is NULL, and otherwise runs a function. */
  public void unlessNull(int argument, RowKernel.Body body) {
    if (isNull(argument)) {
      setNull();
    } else {
      body.apply(this);
    }
  }

  public void setNull() {
    results.appendNull();
  }

  public void setBoolean(boolean value) {
    results.appendLong(value ? 1 : 0);
  }

  public void setLong(long value) {
    results.appendLong(value);
  }

  public void setDouble(double value) {
    results.appendDouble(value);
  }

  /** Sets the digits of an integer, decimal or date, which must be in the range of its type. */
  public void setExact(Int128 value) {
    if (!value.fits(context.type())) {
      throw new ArithmeticException();
    } else if (context.type().isWide()) {
      results.appendInt128(value.low(), value.high());
    } else {
      results.appendLong(value.low());
    }
  }

  public void setInterval(Interval value) {
    results.appendInt128(value.lowWord(), value.micros());
  }

  public void setText(Bytes text) {
    setText(text, 0, text.length());
  }

  public void setText(Bytes text, int from, int to) {
    text.copyTo(results, from, to);
  }

  public void setText(String text) {
    setText(buffer().append(text));
  }

  /** Raises an error, or gives NULL in a TRY_CAST. */
  public void reject(Supplier<TarnException> error) {
    if (!context.isLenient()) {
      throw error.get();
    }
    setNull();
  }
}
