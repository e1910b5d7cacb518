package dev.tarn.jdbc;

import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses every move but the one to the next row, and the getters of types that Tarn lacks. */
abstract class ForwardOnlyResultSet extends ReadOnlyResultSet {
  @Override
  public int getType() {
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getConcurrency() {
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() {
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getFetchDirection() {
    return FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    SqlErrors.requireSupported(direction == FETCH_FORWARD, "Fetching backwards");
  }

  @Override
  public int getFetchSize() {
    return 0;
  }

  /** A hint that changes nothing, since results always stream. */
  @Override
  public void setFetchSize(int rows) {}

  @Override
  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public void clearWarnings() {}

  @Deprecated
  @Override
  public BigDecimal getBigDecimal(int column, int scale) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getBigDecimal");
  }

  @Override
  public InputStream getAsciiStream(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getAsciiStream");
  }

  @Deprecated
  @Override
  public InputStream getUnicodeStream(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getUnicodeStream");
  }

  @Override
  public String getCursorName() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getCursorName");
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.isBeforeFirst");
  }

  @Override
  public boolean isLast() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.isLast");
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.beforeFirst");
  }

  @Override
  public void afterLast() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.afterLast");
  }

  @Override
  public boolean first() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.first");
  }

  @Override
  public boolean last() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.last");
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.absolute");
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.relative");
  }

  @Override
  public boolean previous() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.previous");
  }

  @Override
  public boolean rowUpdated() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.rowUpdated");
  }

  @Override
  public boolean rowInserted() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.rowInserted");
  }

  @Override
  public boolean rowDeleted() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.rowDeleted");
  }

  @Override
  public void insertRow() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.insertRow");
  }

  @Override
  public void updateRow() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.updateRow");
  }

  @Override
  public void deleteRow() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.deleteRow");
  }

  @Override
  public void refreshRow() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.refreshRow");
  }

  @Override
  public void cancelRowUpdates() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.cancelRowUpdates");
  }

  @Override
  public void moveToInsertRow() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.moveToInsertRow");
  }

  @Override
  public void moveToCurrentRow() throws SQLException {
    throw SqlErrors.unsupported("ResultSet.moveToCurrentRow");
  }

  @Override
  public Ref getRef(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getRef");
  }

  @Override
  public Blob getBlob(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getBlob");
  }

  @Override
  public Clob getClob(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getClob");
  }

  @Override
  public URL getURL(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getURL");
  }

  @Override
  public RowId getRowId(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getRowId");
  }

  @Override
  public NClob getNClob(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getNClob");
  }

  @Override
  public SQLXML getSQLXML(int column) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getSQLXML");
  }

  @Override
  public Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
    throw SqlErrors.unsupported("ResultSet.getObject with a type map");
  }
}
