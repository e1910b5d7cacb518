package dev.tarn.remote.split;

import dev.tarn.api.table.ColumnStatistics;
import dev.tarn.api.table.Domain;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.type.Field;
import dev.tarn.planner.estimate.Estimate;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Variable;
import dev.tarn.planner.offload.RemotePart;
import dev.tarn.remote.sql.Select;
import dev.tarn.remote.sql.SelectWriter;
import java.util.List;
import java.util.Set;

/** Presents a pushed-down part of the plan as a table. Scanning it sends the query. */
record SentQuery(
    RemoteEngine engine,
    SelectWriter writer,
    Select select,
    List<Variable> variables,
    Estimate estimate)
    implements RemotePart {
  @Override
  public String description() {
    return engine.name();
  }

  @Override
  public List<Field> columns() {
    return Lists.map(variables, each -> new Field(each.name(), each.type()));
  }

  @Override
  public double rowCount() {
    return estimate.rows();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return new ColumnStatistics(
        null, null, estimate.column(variables.get(column)).distinct(), Double.NaN);
  }

  /** The query's own conditions are in the SQL already, if they can be. A join's keys are added. */
  @Override
  public FilterSupport support(ScanFilter filter) {
    return filter.isOptional() && writer.canNarrow(variables.get(filter.columns().getFirst()))
        ? FilterSupport.INEXACT
        : FilterSupport.UNSUPPORTED;
  }

  @Override
  public List<String> explain() {
    RemoteEngine.RemoteQuery query = query(select, variables);
    return Lists.concat(List.of("SQL: " + query.sql()), engine.explain(query));
  }

  @Override
  public Scan scan(ScanRequest request) {
    Select narrowed = select;
    for (ScanFilter hint : request.filters()) {
      Variable key = variables.get(hint.columns().getFirst());
      Select before = narrowed;
      Domain keys = JoinKeys.of(hint, key.type(), request.context().memory());
      synchronized (writer) {
        narrowed = writer.narrowed(before, key, keys, Set.copyOf(variables));
      }
      if (narrowed != before) {
        request.context().count("key filters sent", 1);
      }
    }
    return engine.scan(query(narrowed, Lists.map(request.columns(), variables::get)), request);
  }

  private RemoteEngine.RemoteQuery query(Select rows, List<Variable> columns) {
    synchronized (writer) {
      return new RemoteEngine.RemoteQuery(
          writer.query(rows, columns),
          Lists.map(columns, each -> new Field(each.name(), each.type())),
          rows.sources());
    }
  }
}
