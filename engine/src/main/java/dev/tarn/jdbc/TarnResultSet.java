package dev.tarn.jdbc;

import dev.tarn.api.Result;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Type;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** The rows of a query, as they stream. */
final class TarnResultSet extends LabelledResultSet {
  private final TarnStatement statement;
  private final Result result;
  private final TarnResultSetMetaData metaData;
  private final Type[] types;
  private final long maxRows;
  private long row;
  private boolean afterLast;
  private boolean wasNull;
  private volatile boolean closed;

  TarnResultSet(TarnStatement statement, Result result) {
    this.statement = statement;
    this.result = result;
    metaData = new TarnResultSetMetaData(result.columns());
    types = Field.types(result.columns()).toArray(Type[]::new);
    maxRows = statement.getLargeMaxRows() == 0 ? Long.MAX_VALUE : statement.getLargeMaxRows();
  }

  @Override
  public boolean next() throws SQLException {
    if (isClosed()) {
      throw SqlErrors.of(SqlState.INVALID_CURSOR_STATE, "The result is closed");
    }
    if (row == maxRows) {
      afterLast = true;
      result.close();
      return false;
    }
    try {
      afterLast = !result.next();
    } catch (TarnException e) {
      throw statement.translate(e);
    }
    row += afterLast ? 0 : 1;
    return !afterLast;
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    return LegacyTimes.toJdbcClass(value(column));
  }

  /** A value, with dates and times in the classes of {@code java.time}. */
  private @Nullable Object value(int column) throws SQLException {
    int index = SqlErrors.index(column, types.length, "column");
    try {
      Object value = result.get(index);
      wasNull = value == null;
      return JdbcTypes.toJdbc(types[index], value);
    } catch (TarnException e) {
      throw statement.translate(e);
    }
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    try {
      String text = result.text(SqlErrors.index(column, types.length, "column"));
      wasNull = text == null;
      return text;
    } catch (TarnException e) {
      throw statement.translate(e);
    }
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    if (type == Object.class) {
      return type.cast(getObject(column));
    }
    return type == String.class ? type.cast(getString(column)) : get(column, type, null);
  }

  private <T> @Nullable T get(int column, Class<T> type, @Nullable Calendar calendar)
      throws SQLException {
    Object value = value(column);
    return value == null ? null : Conversions.convert(value, type, calendar);
  }

  private <T> T getOr(int column, Class<T> type, T ifNull) throws SQLException {
    T value = get(column, type, null);
    return value == null ? ifNull : value;
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    return getOr(column, Boolean.class, false);
  }

  @Override
  public byte getByte(int column) throws SQLException {
    return getOr(column, Byte.class, (byte) 0);
  }

  @Override
  public short getShort(int column) throws SQLException {
    return getOr(column, Short.class, (short) 0);
  }

  @Override
  public int getInt(int column) throws SQLException {
    return getOr(column, Integer.class, 0);
  }

  @Override
  public long getLong(int column) throws SQLException {
    return getOr(column, Long.class, 0L);
  }

  @Override
  public float getFloat(int column) throws SQLException {
    return getOr(column, Float.class, 0f);
  }

  @Override
  public double getDouble(int column) throws SQLException {
    return getOr(column, Double.class, 0d);
  }

  @Override
  public byte @Nullable [] getBytes(int column) throws SQLException {
    return getObject(column, byte[].class);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    return getObject(column, BigDecimal.class);
  }

  @Override
  public @Nullable Array getArray(int column) throws SQLException {
    return getObject(column, Array.class);
  }

  @Override
  public @Nullable Date getDate(int column) throws SQLException {
    return getObject(column, Date.class);
  }

  @Override
  public @Nullable Date getDate(int column, Calendar calendar) throws SQLException {
    return get(column, Date.class, calendar);
  }

  @Override
  public @Nullable Time getTime(int column) throws SQLException {
    return getObject(column, Time.class);
  }

  @Override
  public @Nullable Time getTime(int column, Calendar calendar) throws SQLException {
    return get(column, Time.class, calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column) throws SQLException {
    return getObject(column, Timestamp.class);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, Calendar calendar) throws SQLException {
    return get(column, Timestamp.class, calendar);
  }

  @Override
  public @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  public @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream(int column) throws SQLException {
    return getCharacterStream(column);
  }

  @Override
  public @Nullable InputStream getBinaryStream(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  Map<Class<?>, Supplier<Object>> wrapped() {
    return maxRows == Long.MAX_VALUE
        ? Map.of(ArrowReader.class, result::toArrow, Result.class, () -> result)
        : Map.of();
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    return metaData.find(label);
  }

  @Override
  public ResultSetMetaData getMetaData() {
    return metaData;
  }

  @Override
  public Statement getStatement() {
    return statement;
  }

  @Override
  public int getRow() {
    return afterLast ? 0 : (int) Math.min(row, Integer.MAX_VALUE);
  }

  @Override
  public boolean isFirst() {
    return getRow() == 1;
  }

  @Override
  public boolean isAfterLast() {
    return afterLast && row > 0;
  }

  @Override
  public boolean isClosed() {
    return closed || statement.isClosed();
  }

  @Override
  public void close() {
    closed = true;
    result.close();
    statement.resultClosed(this);
  }
}
