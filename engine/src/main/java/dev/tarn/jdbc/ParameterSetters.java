package dev.tarn.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Implements each typed setter by calling {@link #setObject(int, Object)}. */
abstract class ParameterSetters extends TarnStatement implements PreparedStatement {
  ParameterSetters(TarnConnection connection) {
    super(connection);
  }

  @Override
  public abstract void setObject(int parameter, @Nullable Object value) throws SQLException;

  /** Sets a parameter to a value that is first converted to one of {@link java.sql.Types}. */
  abstract void setAs(int parameter, @Nullable Object value, int sqlType, OptionalInt scale)
      throws SQLException;

  @Override
  public void setObject(int parameter, Object value, int sqlType) throws SQLException {
    setAs(parameter, value, sqlType, OptionalInt.empty());
  }

  @Override
  public void setObject(int parameter, Object value, int sqlType, int scale) throws SQLException {
    setAs(parameter, value, sqlType, OptionalInt.of(scale));
  }

  @Override
  public void setNull(int parameter, int sqlType) throws SQLException {
    setAs(parameter, null, sqlType, OptionalInt.empty());
  }

  @Override
  public void setNull(int parameter, int sqlType, String typeName) throws SQLException {
    setAs(parameter, null, sqlType, OptionalInt.empty());
  }

  @Override
  public void setBoolean(int parameter, boolean value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setByte(int parameter, byte value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setShort(int parameter, short value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setInt(int parameter, int value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setLong(int parameter, long value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setFloat(int parameter, float value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setDouble(int parameter, double value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setBigDecimal(int parameter, BigDecimal value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setString(int parameter, String value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setDate(int parameter, Date value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setTime(int parameter, Time value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setTimestamp(int parameter, Timestamp value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setArray(int parameter, Array value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setNString(int parameter, String value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setBytes(int parameter, byte[] value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setDate(int parameter, Date value, Calendar calendar) throws SQLException {
    setObject(parameter, LegacyTimes.toParameter(value, calendar));
  }

  @Override
  public void setTime(int parameter, Time value, Calendar calendar) throws SQLException {
    setObject(parameter, LegacyTimes.toParameter(value, calendar));
  }

  @Override
  public void setTimestamp(int parameter, Timestamp value, Calendar calendar) throws SQLException {
    setObject(parameter, LegacyTimes.toParameter(value, calendar));
  }

  @Override
  public void setAsciiStream(int parameter, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setAsciiStream");
  }

  @Deprecated
  @Override
  public void setUnicodeStream(int parameter, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setUnicodeStream");
  }

  @Override
  public void setBinaryStream(int parameter, InputStream value, int length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBinaryStream");
  }

  @Override
  public void setCharacterStream(int parameter, Reader value, int length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setCharacterStream");
  }

  @Override
  public void setRef(int parameter, Ref value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setRef");
  }

  @Override
  public void setBlob(int parameter, Blob value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBlob");
  }

  @Override
  public void setClob(int parameter, Clob value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setClob");
  }

  @Override
  public void setURL(int parameter, URL value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setURL");
  }

  @Override
  public void setObject(int parameter, Object value, SQLType sqlType) throws SQLException {
    setObject(parameter, value, code(sqlType));
  }

  @Override
  public void setObject(int parameter, Object value, SQLType sqlType, int scale)
      throws SQLException {
    setObject(parameter, value, code(sqlType), scale);
  }

  private static int code(SQLType sqlType) throws SQLException {
    SqlErrors.requireSupported(sqlType instanceof JDBCType, "The type " + sqlType.getName());
    return sqlType.getVendorTypeNumber();
  }

  @Override
  public void setRowId(int parameter, RowId value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setRowId");
  }

  @Override
  public void setNCharacterStream(int parameter, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setNCharacterStream");
  }

  @Override
  public void setNClob(int parameter, NClob value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setNClob");
  }

  @Override
  public void setClob(int parameter, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setClob");
  }

  @Override
  public void setBlob(int parameter, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBlob");
  }

  @Override
  public void setNClob(int parameter, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setNClob");
  }

  @Override
  public void setSQLXML(int parameter, SQLXML value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setSQLXML");
  }

  @Override
  public void setAsciiStream(int parameter, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setAsciiStream");
  }

  @Override
  public void setBinaryStream(int parameter, InputStream value, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBinaryStream");
  }

  @Override
  public void setCharacterStream(int parameter, Reader value, long length) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setCharacterStream");
  }

  @Override
  public void setAsciiStream(int parameter, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setAsciiStream");
  }

  @Override
  public void setBinaryStream(int parameter, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBinaryStream");
  }

  @Override
  public void setCharacterStream(int parameter, Reader value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setCharacterStream");
  }

  @Override
  public void setNCharacterStream(int parameter, Reader value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setNCharacterStream");
  }

  @Override
  public void setClob(int parameter, Reader value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setClob");
  }

  @Override
  public void setBlob(int parameter, InputStream value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setBlob");
  }

  @Override
  public void setNClob(int parameter, Reader value) throws SQLException {
    throw SqlErrors.unsupported("PreparedStatement.setNClob");
  }
}
