package dev.tarn.engine.catalog;

import dev.tarn.api.table.Domain;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.api.table.ScanRequest;
import dev.tarn.api.table.Table;
import dev.tarn.api.type.Field;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * A table of the information schema. Its rows are gathered when it is scanned, so that a filter on
 * names spares the requests for other catalogs, schemas and tables.
 *
 * @param rows gathers the rows, of which only those within the domains of their columns are wanted
 */
record InformationTable(InformationRows kind, Function<IntFunction<Domain>, Snapshot> rows)
    implements Table {
  private static final double USUAL_ROWS = 100;

  @Override
  public String description() {
    return kind.qualifiedName();
  }

  @Override
  public List<Field> columns() {
    return kind.columns();
  }

  @Override
  public double rowCount() {
    return USUAL_ROWS;
  }

  @Override
  public FilterSupport support(ScanFilter filter) {
    return FilterSupport.INEXACT;
  }

  @Override
  public Scan scan(ScanRequest request) {
    return rows.apply(
            column ->
                request.filters().stream()
                    .filter(filter -> filter.columns().contains(column))
                    .map(filter -> filter.domain(column))
                    .reduce(Domain.ALL, Domain::intersect))
        .scan(request);
  }
}
