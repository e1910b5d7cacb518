package dev.tarn.api;

import java.util.Arrays;
import java.util.Spliterators;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A result's rows as objects. A row that cannot be converted closes the result. */
final class ResultSpliterator<T> extends Spliterators.AbstractSpliterator<T> {
  private final Result result;
  private final JavaTypes.Converter converter;

  ResultSpliterator(Result result, JavaTypes.Converter converter) {
    super(Long.MAX_VALUE, ORDERED);
    this.result = result;
    this.converter = converter;
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // The converter gives a T, or null for a lone NULL.
  public boolean tryAdvance(Consumer<? super T> action) {
    if (!result.next()) {
      return false;
    }
    @Nullable Object[] row = new Object[result.columns().size()];
    Arrays.setAll(row, result::get);
    try {
      action.accept((T) converter.convert(Arrays.asList(row)));
    } catch (RuntimeException failure) {
      result.close();
      throw failure;
    }
    return true;
  }
}
