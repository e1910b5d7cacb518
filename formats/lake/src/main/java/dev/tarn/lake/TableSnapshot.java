package dev.tarn.lake;

import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.type.Field;
import dev.tarn.parquet.TableColumn;
import java.util.List;

/** A table at one commit. It never changes, and queries share it. */
public interface TableSnapshot {
  /** The columns as queries see them. */
  List<Field> fields();

  /** The same columns, as data files hold them. */
  List<TableColumn> columns();

  double rowCount();

  ColumnStatistics statistics(int column);

  /**
   * A scan that applies all of the request's filters.
   *
   * @param columns {@link #columns()}, without the struct fields that the query does not use
   */
  Scan scan(List<TableColumn> columns, ScanRequest request);
}
