package dev.tarn.planner.logical;

import dev.tarn.api.table.Table;
import java.util.List;
import java.util.Set;

/** Reads the rows of a table that pass some filters. */
public final class TableScan extends Rel {
  private final String name;
  private final Table table;
  private final List<Variable> columns;
  private final List<Rex> filters;
  private final long limit;

  /**
   * Reads all of a table.
   *
   * @param name what EXPLAIN calls it
   * @param columns a new variable for each of its columns
   */
  public TableScan(String name, Table table, List<Variable> columns) {
    this(name, table, columns, columns, List.of(), Limit.NONE);
  }

  private TableScan(
      String name,
      Table table,
      List<Variable> columns,
      List<Variable> outputs,
      List<Rex> filters,
      long limit) {
    super(List.of(), outputs);
    this.name = name;
    this.table = table;
    this.columns = columns;
    this.filters = filters;
    this.limit = limit;
  }

  public String name() {
    return name;
  }

  public Table table() {
    return table;
  }

  /** A variable for each column of the table, whether or not the scan returns it. */
  public List<Variable> columns() {
    return columns;
  }

  /** Conjuncts over {@link #columns()}, in the order in which they were written. */
  public List<Rex> filters() {
    return filters;
  }

  /** How many rows are enough. The scan may return more. */
  public long limit() {
    return limit;
  }

  public TableScan withOutputs(List<Variable> newOutputs) {
    return new TableScan(name, table, columns, newOutputs, filters, limit);
  }

  public TableScan withFilters(List<Rex> newFilters) {
    return new TableScan(name, table, columns, outputs(), newFilters, limit);
  }

  public TableScan withLimit(long newLimit) {
    return new TableScan(name, table, columns, outputs(), filters, newLimit);
  }

  public TableScan withTable(Table newTable) {
    return new TableScan(name, newTable, columns, outputs(), filters, limit);
  }

  @Override
  public List<Rex> expressions() {
    return filters;
  }

  @Override
  void collectReferences(Set<Variable> found) {}

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new TableScan(
        name,
        table,
        rewriter.variables(columns),
        rewriter.variables(outputs()),
        rewriter.expressions(filters),
        limit);
  }
}
