package dev.tarn.remote.jdbc.standard;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Field;
import dev.tarn.remote.jdbc.RemoteConnection;
import dev.tarn.remote.split.RemoteErrors;
import dev.tarn.remote.split.RemoteScan;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a query through a {@link ResultSet}.
 *
 * @param positions for each field, its place in the result, from 0
 * @param limit how many rows are enough
 */
record ResultSetSender(
    RemoteConnection remote, String sql, List<Field> fields, List<Integer> positions, long limit)
    implements RemoteScan.Sender {
  private static final int BYTES_PER_VALUE = 32;

  @Override
  public void send(Predicate<RemoteScan.Chunk> receiver) {
    remote.use(
        connection -> {
          try (Statement statement = remote.statement(connection)) {
            int enough = limit > 0 && limit < Integer.MAX_VALUE ? (int) limit : 0;
            statement.setMaxRows(enough);
            statement.setFetchSize(enough == 0 ? Batch.MAX_ROWS : Math.min(enough, Batch.MAX_ROWS));
            try (ResultSet rows = statement.executeQuery(sql)) {
              read(rows, receiver);
            }
          }
        });
  }

  private void read(ResultSet result, Predicate<RemoteScan.Chunk> receiver) throws SQLException {
    ResultSetMetaData metadata = result.getMetaData();
    List<ValueReaders.Reader> readers = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      int column = positions.get(i) + 1;
      readers.add(
          ValueReaders.of(
              fields.get(i).type(),
              metadata.getColumnType(column),
              String.valueOf(metadata.getColumnTypeName(column)).toLowerCase(Locale.ROOT)));
    }
    Queue<List<@Nullable Object>> rows = new ArrayDeque<>();
    long bytes = 0;
    while (result.next()) {
      List<@Nullable Object> row = new ArrayList<>(fields.size());
      for (int i = 0; i < fields.size(); i++) {
        Object value = value(readers.get(i), result, i);
        bytes +=
            BYTES_PER_VALUE
                + (value instanceof String text
                    ? text.length()
                    : value instanceof byte[] data ? data.length : 0);
        row.add(value);
      }
      rows.add(row);
      bytes += BYTES_PER_VALUE;
      if (bytes >= RemoteScan.CHUNK_BYTES) {
        if (!receiver.test(chunk(rows))) {
          return;
        }
        rows = new ArrayDeque<>();
        bytes = 0;
      }
    }
    boolean _ = receiver.test(chunk(rows));
  }

  private @Nullable Object value(ValueReaders.Reader reader, ResultSet row, int index)
      throws SQLException {
    try {
      return reader.read(row, positions.get(index) + 1);
    } catch (ArithmeticException | IllegalArgumentException e) {
      throw RemoteErrors.valueDoesNotFit(fields.get(index), "a value", "");
    }
  }

  private RemoteScan.Chunk chunk(Queue<List<@Nullable Object>> rows) {
    return (columns, most) -> {
      int count = Math.min(most, rows.size());
      for (int i = 0; i < count; i++) {
        List<@Nullable Object> row = rows.remove();
        for (int column = 0; column < columns.size(); column++) {
          try {
            Values.append(columns.get(column), row.get(column));
          } catch (ArithmeticException e) {
            throw RemoteErrors.valueDoesNotFit(fields.get(column), "a value", "");
          }
        }
      }
      return count;
    };
  }

  @Override
  public void cancel() {
    remote.cancel();
  }

  @Override
  public void abort() {
    remote.abort();
  }
}
