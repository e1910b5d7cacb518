package dev.tarn.api.table;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.ScalarValues;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scan of {@link Scan#ofRows}. */
final class ObjectRowScan implements Scan {
  private final ScanRequest request;
  private final List<Field> columns;
  private final int splitCount;
  private final IntFunction<Stream<? extends List<?>>> splits;
  private final List<RowReader> readers = new CopyOnWriteArrayList<>();

  ObjectRowScan(
      ScanRequest request,
      List<Field> columns,
      int splitCount,
      IntFunction<Stream<? extends List<?>>> splits) {
    this.request = request;
    this.columns = columns;
    this.splitCount = splitCount;
    this.splits = splits;
  }

  @Override
  public int splitCount() {
    return splitCount;
  }

  @Override
  public Reader newReader() {
    RowReader reader = new RowReader();
    readers.add(reader);
    return reader;
  }

  @Override
  public void close() {
    readers.forEach(reader -> reader.stream.close());
  }

  private final class RowReader implements Reader {
    private final List<ColumnBuilder> builders = new ArrayList<>();
    private final List<UnaryOperator<Object>> converters = new ArrayList<>();
    private Stream<? extends List<?>> stream = Stream.empty();
    private Iterator<? extends List<?>> rows = stream.iterator();

    RowReader() {
      for (int column : request.columns()) {
        Type type = columns.get(column).type();
        builders.add(new ColumnBuilder(type, request.context().memory()));
        converters.add(type.isNested() ? value -> value : checked(type));
      }
    }

    /** Checks each value's class, because a value of another class would be stored wrongly. */
    private static UnaryOperator<Object> checked(Type type) {
      Class<?> expected = Values.javaClass(type);
      return value -> expected.cast(ScalarValues.normalize(type, value));
    }

    @Override
    public void open(int split) {
      stream.close();
      stream = splits.apply(split);
      rows = stream.iterator();
    }

    @Override
    public @Nullable Batch next() {
      builders.forEach(ColumnBuilder::clear);
      int size = 0;
      for (; size < request.context().batchSize() && rows.hasNext(); size++) {
        List<?> row = rows.next();
        for (int i = 0; i < builders.size(); i++) {
          Object value = row.get(request.columns().get(i));
          Values.append(builders.get(i), value == null ? null : converters.get(i).apply(value));
        }
      }
      return size == 0
          ? null
          : new Batch(size, builders.stream().map(ColumnBuilder::build).toArray(Column[]::new));
    }
  }
}
