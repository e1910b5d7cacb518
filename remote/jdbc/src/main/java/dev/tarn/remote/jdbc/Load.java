package dev.tarn.remote.jdbc;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.RowOutput;
import dev.tarn.api.table.TableWrite;
import dev.tarn.api.type.Field;
import dev.tarn.planner.logical.Lists;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds rows to a table in one transaction, apart from the one in which the statement reads. */
public abstract class Load implements TableWrite, RowOutput {

  private final Link link;
  private final List<Field> columns;
  private final List<Integer> given;

  protected Load(Connector connector, List<Field> columns, List<Integer> given) {
    link = new Link(connector);
    this.columns = columns;
    this.given = given;
  }

  /** The columns that the statement gives. The database fills the others with their defaults. */
  protected final List<Field> givenColumns() {
    return Lists.map(given, columns::get);
  }

  /** Sends rows that have a value for each of {@link #givenColumns}. */
  protected abstract void send(Link link, Connection connection, List<List<@Nullable Object>> rows)
      throws SQLException;

  @Override
  public final List<Field> columns() {
    return columns;
  }

  @Override
  public final RowOutput open(List<@Nullable Object> partition) {
    return this;
  }

  @Override
  public final Part newPart(Allocator memory) {
    return this::write;
  }

  private void write(Batch batch) {
    List<List<@Nullable Object>> rows = new ArrayList<>(batch.size());
    for (int row = 0; row < batch.size(); row++) {
      List<@Nullable Object> values = new ArrayList<>(given.size());
      for (int column : given) {
        values.add(Values.get(batch.column(column), row));
      }
      rows.add(values);
    }
    link.useCancellably(connection -> send(link, connection, rows), () -> {});
  }

  @Override
  public final void commit() {
    link.commit();
  }

  @Override
  public final void close() {
    link.close();
  }
}
