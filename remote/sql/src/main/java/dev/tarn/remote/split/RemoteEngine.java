package dev.tarn.remote.split;

import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.type.Field;
import dev.tarn.planner.logical.LogicalPlan;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.offload.Offloader;
import dev.tarn.remote.sql.Dialect;
import dev.tarn.remote.sql.Source;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Another engine, as one statement uses it. */
public interface RemoteEngine extends Offloader {
  /**
   * A query for the engine.
   *
   * @param columns its columns. If there are none, it returns one that means nothing.
   * @param sources the names of the tables that it reads
   */
  record RemoteQuery(String sql, List<Field> columns, Set<String> sources) {}

  /** What plans call it. */
  String name();

  Dialect dialect();

  /**
   * Describes the table of a scan in the engine's SQL. Throws a {@link
   * dev.tarn.remote.sql.NotSendableException} if the engine cannot read it.
   */
  Source source(TableScan scan);

  Scan scan(RemoteQuery query, ScanRequest request);

  /** What EXPLAIN shows below a query's text. */
  default List<String> explain(RemoteQuery query) {
    return List.of();
  }

  /**
   * Whether the engine is expected to read every table. If so, EXPLAIN gives the reason for each
   * table that it does not read.
   */
  default boolean expectsAllTables() {
    return false;
  }

  @Override
  default LogicalPlan offload(LogicalPlan plan, Consumer<String> notes) {
    return Splitter.split(plan, this, notes);
  }
}
