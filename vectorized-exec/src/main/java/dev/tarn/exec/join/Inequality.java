package dev.tarn.exec.join;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.expression.Expression;
import dev.tarn.exec.expression.Expressions;
import dev.tarn.exec.expression.Projector;
import dev.tarn.exec.runtime.OperatorContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A part of a join's residual condition that says {@code probe comparison build}. It can also be an
 * equality, which is not a key because computing a side of it can fail.
 *
 * @param probe over the probe side's keys, followed by its columns
 * @param build over the stored fields
 * @param alone whether the residual condition has no other part
 */
record Inequality(
    Expression probe, JoinKey.Comparison comparison, Expression build, boolean alone) {
  private static final Map<String, JoinKey.Comparison> COMPARISONS =
      Map.of(
          "=",
          JoinKey.Comparison.EQUAL,
          "<",
          JoinKey.Comparison.LESS,
          "<=",
          JoinKey.Comparison.LESS_OR_EQUAL,
          ">",
          JoinKey.Comparison.GREATER,
          ">=",
          JoinKey.Comparison.GREATER_OR_EQUAL);

  /** The first equality in a join, or else its first inequality, or null. */
  static @Nullable Inequality in(JoinShape shape) {
    List<Expression> parts = new ArrayList<>();
    if (shape.residual != null) {
      for (Expression part : Expressions.conjuncts(shape.residual)) {
        parts.add(part instanceof Expression.MayHold(Expression condition) ? condition : part);
      }
    }
    parts.sort(
        Comparator.comparing(
            part -> !(part instanceof Expression.Call call && call.name().equals("="))));
    for (Expression part : parts) {
      if (part instanceof Expression.Call call
          && COMPARISONS.containsKey(call.name())
          && Expressions.isDeterministic(call)) {
        JoinKey.Comparison comparison = COMPARISONS.get(call.name());
        for (int first = 0; first < 2; first++) {
          Expression probe = call.arguments().get(first);
          Expression build = call.arguments().get(1 - first);
          if (probe.type().equals(build.type())
              && isPlain(probe.type())
              && readsOnly(probe, JoinShape.Side.PROBE, shape)
              && readsOnly(build, JoinShape.Side.BUILD, shape)) {
            return new Inequality(
                Expressions.remap(
                    probe, input -> shape.keys.size() + shape.residualInputs.get(input).index()),
                first == 0 ? comparison : comparison.mirrored(),
                Expressions.remap(build, input -> shape.residualInputs.get(input).index()),
                call.equals(shape.residual));
          }
        }
      }
    }
    return null;
  }

  /** Whether values of a type are stored, and can be sorted, in the form that they have. */
  private static boolean isPlain(Type type) {
    return !type.isNested() && type != ScalarType.INTERVAL;
  }

  private static boolean readsOnly(Expression value, JoinShape.Side side, JoinShape shape) {
    return Expressions.columns(value).stream()
        .map(shape.residualInputs::get)
        .allMatch(input -> input.side() == side && !input.type().isNested());
  }

  /**
   * Returns a function that computes one side's values, for one thread. It returns null for a batch
   * in which the expression fails. The error is not raised here, because the residual condition may
   * never reach the failing row. If it does, it raises the error itself.
   */
  static Function<Batch, @Nullable Column> newEvaluator(Expression side, OperatorContext context) {
    Projector projector = new Projector(List.of(side), context.settings(), context.memory());
    return batch -> {
      try {
        return projector.project(batch).column(0);
      } catch (TarnException _) {
        return null;
      }
    };
  }
}
