package dev.tarn.planner.rules;

import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.planner.estimate.Estimator;
import dev.tarn.planner.logical.Call;
import dev.tarn.planner.logical.ExtraColumns;
import dev.tarn.planner.logical.InnerJoins;
import dev.tarn.planner.logical.Join;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.Project;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rex;
import dev.tarn.planner.logical.Rexes;
import dev.tarn.planner.logical.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes a function of a small table's text or dates once for each of its rows, rather than once
 * for each row that a join makes of them.
 *
 * <pre>
 * Project upper(b.name) (Join a, b)  →  Project u (Join a, Project u := upper(b.name) (b))
 * </pre>
 */
public final class ComputeBelowJoin implements Rule {

  private static final double LEAST_REPEATS = 4;

  private final Estimator estimator = new Estimator();
  private final CostThreshold threshold;

  public ComputeBelowJoin(CostThreshold threshold) {
    this.threshold = threshold;
  }

  @Override
  public @Nullable Rel rewrite(Rel node) {
    if (!(node instanceof Project project)
        || !(project.input() instanceof Join)
        || !Lists.any(project.expressions(), Call.class::isInstance)) {
      return null;
    }
    InnerJoins joins = InnerJoins.of(project.input());
    if (joins.relations().size() < 2 || joins.relations().size() > InnerJoins.MAX_RELATIONS) {
      return null;
    }
    double rows = estimator.rows(joins.build());
    if (!threshold.isReachedBy(rows)) {
      return null;
    }
    List<Rex> expressions = project.expressions();
    for (Rel relation : joins.relations()) {
      if (threshold.ignoresCost() || estimator.rows(relation) * LEAST_REPEATS <= rows) {
        ExtraColumns early = new ExtraColumns(relation);
        expressions = Lists.map(expressions, each -> moved(each, relation, early));
        joins = joins.replace(relation, early.build());
      }
    }
    return expressions.equals(project.expressions())
        ? null
        : new Project(joins.build(), project.outputs(), expressions);
  }

  private static Rex moved(Rex expression, Rel relation, ExtraColumns early) {
    return expression instanceof Call call
            && call.readsOnly(relation.outputSet())
            && call.contains(ComputeBelowJoin::isCostlyColumn)
            && Rexes.isHarmless(call)
        ? early.variable(call, call.name().matches("\\w+") ? call.name() : "expression")
        : expression.mapOperands(operand -> moved(operand, relation, early));
  }

  /** Arithmetic on numbers costs less than carrying its result through a join. */
  private static boolean isCostlyColumn(Rex part) {
    Type type = part.type();
    return part instanceof Variable
        && (type.layout() == Layout.VIEW
            || type == ScalarType.DATE
            || type == ScalarType.TIMESTAMP
            || type == ScalarType.TIMESTAMPTZ);
  }
}
