package dev.tarn.planner.rules;

import dev.tarn.api.type.Layout;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Join.Kind;
import dev.tarn.planner.logical.Limit;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Sort;
import dev.tarn.planner.logical.TableScan;
import dev.tarn.planner.logical.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first rows of a large table by their sort keys alone, and reads the other columns only
 * where those keys are: the semi join hands them to the scan as a run-time filter.
 *
 * <pre>
 * Top 10 by a (Scan a, b, c)  →  Top 10 by a (Join semi (Scan a, b, c; Top 10 by a (Scan a)))
 * </pre>
 */
public final class FetchWideRowsLate implements Rule {

  /**
   * The columns that are fetched late must be at least this many times as wide as those that are
   * read twice.
   */
  private static final int LEAST_WIDTH_RATIO = 2;

  private static final int VARIABLE_WIDTH = 4;

  private final CostThreshold threshold;

  public FetchWideRowsLate(CostThreshold threshold) {
    this.threshold = threshold;
  }

  @Override
  public @Nullable Rel rewrite(Rel node) {
    if (!(node instanceof Limit limit) || !(limit.input() instanceof Sort sort)) {
      return null;
    }
    Rel rows = sort.input();
    List<Variable> keys = Lists.distinct(sort.expressions());
    if (!((rows instanceof Project ? rows.input() : rows) instanceof TableScan scan)
        || !scan.outputSet().containsAll(keys)
        || !Lists.all(scan.filters(), Rexes::isDeterministic)
        || !Lists.all(keys, key -> key.type().layout() == Layout.LONG)
        || !(threshold.ignoresCost() || savesWork(scan, keys, limit.end()))) {
      return null;
    }
    Rel first = new Limit(sort.withInput(scan.withOutputs(keys)), 0, limit.end()).duplicate();
    List<Rex> same = new ArrayList<>();
    Lists.<Variable, Variable>zip(keys, first.outputs())
        .forEach((key, copy) -> same.add(Rexes.notDistinct(key, copy)));
    Rel fetched = new Join(Kind.SEMI, scan, first, same);
    return limit.withInput(sort.withInput(rows == scan ? fetched : rows.withInput(fetched)));
  }

  /**
   * Whether the rewrite saves work. If the table has too few rows for each one that is wanted, most
   * pages would be read anyway.
   */
  private boolean savesWork(TableScan scan, List<Variable> keys, long wanted) {
    Set<Variable> readTwice = Rexes.variables(Lists.concat(keys, scan.filters()));
    return scan.table().skipsCheaply()
        && threshold.isReachedBy(scan.table().rowCount() / (double) wanted)
        && width(Lists.filter(scan.outputs(), column -> !readTwice.contains(column)))
            >= LEAST_WIDTH_RATIO * width(readTwice);
  }

  private static int width(Collection<Variable> columns) {
    int width = 0;
    for (Variable column : columns) {
      width +=
          column.type().isNested() || column.type().layout() == Layout.VIEW ? VARIABLE_WIDTH : 1;
    }
    return width;
  }
}
