package dev.tarn.planner.logical;

import java.util.ArrayList;
import java.util.List;

/** VALUES. A cell is any expression of its column's type. */
public final class Rows extends Rel {
  private final List<List<Rex>> rows;

  public Rows(List<Variable> outputs, List<List<Rex>> rows) {
    super(List.of(), outputs);
    this.rows = rows;
  }

  /** One row without columns: the input of a SELECT without FROM. */
  public static Rows single() {
    return new Rows(List.of(), List.of(List.of()));
  }

  public static Rows empty(List<Variable> outputs) {
    return new Rows(outputs, List.of());
  }

  public static boolean isSingle(Rel node) {
    return node instanceof Rows values && values.rows.size() == 1 && node.outputs().isEmpty();
  }

  public static boolean isEmpty(Rel node) {
    return node instanceof Rows values && values.rows.isEmpty();
  }

  public List<List<Rex>> rows() {
    return rows;
  }

  @Override
  public List<Rex> expressions() {
    List<Rex> cells = new ArrayList<>();
    rows.forEach(cells::addAll);
    return cells;
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new Rows(rewriter.variables(outputs()), Lists.map(rows, rewriter::expressions));
  }
}
