package dev.tarn.exec.expression;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.type.Type;
import dev.tarn.exec.expression.Expression.Call;
import dev.tarn.exec.expression.Expression.Cast;
import dev.tarn.exec.expression.Expression.In;
import dev.tarn.exec.function.Definition;
import dev.tarn.exec.function.TypeRules;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.Selections;
import dev.tarn.exec.kernel.Selector;
import dev.tarn.exec.kernel.cast.Casts;
import dev.tarn.exec.kernel.compare.InSelector;
import dev.tarn.runtime.Inlining;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the kernel of a call, a cast or an IN list on its arguments' columns. */
final class KernelNode implements Node {
  private final Scope scope;
  private final KernelContext frame;
  private final Kernel kernel;
  private final List<Node> arguments;
  private final boolean deterministic;

  KernelNode(
      Scope scope,
      KernelContext frame,
      Kernel kernel,
      List<Expression> arguments,
      boolean deterministic) {
    this.scope = scope;
    this.frame = frame;
    this.kernel = kernel;
    this.arguments = arguments.stream().map(scope::node).toList();
    this.deterministic = deterministic;
  }

  static KernelNode of(Expression expression, Scope scope) {
    if (expression instanceof Call call) {
      Definition definition = Expressions.definition(call);
      KernelContext frame =
          scope.newFrame(
              call.type(),
              definition.isStrict() ? KernelContext.Mode.STRICT : KernelContext.Mode.SEES_NULLS);
      return new KernelNode(
          scope,
          frame,
          definition.newKernel(frame),
          call.arguments(),
          definition.isDeterministic());
    }
    if (expression instanceof Expression.Lambda lambda) {
      KernelContext frame = scope.newFrame(lambda.type(), KernelContext.Mode.SEES_NULLS);
      return new KernelNode(
          scope,
          frame,
          new LambdaKernel(lambda, frame),
          lambda.arguments(),
          Expressions.isDeterministic(lambda.body()));
    }
    boolean lenient = expression instanceof Cast cast && cast.lenient();
    KernelContext frame =
        scope.newFrame(
            expression.type(), lenient ? KernelContext.Mode.LENIENT : KernelContext.Mode.STRICT);
    Type operand = expression.arguments().getFirst().type();
    Kernel kernel =
        expression instanceof In in
            ? new InSelector(operand, in.values(), scope.memory())
            : cast(operand, frame);
    return new KernelNode(scope, frame, kernel, expression.arguments(), true);
  }

  private static Kernel cast(Type from, KernelContext frame) {
    if (!TypeRules.isExplicit(from, frame.type())) {
      throw new TarnException(
          SqlState.CANNOT_COERCE, "There is no cast from " + from + " to " + frame.type());
    }
    return Casts.kernel(from, frame);
  }

  @Override
  public Column evaluate() {
    Column[] columns = evaluateArguments();
    boolean constant = deterministic && scope.size() > 1;
    for (Column column : columns) {
      constant &= column.isConstant();
    }
    if (!constant) {
      return Inlining.apart(() -> kernel.apply(frame.bind(scope.size(), columns)));
    }
    Arrays.setAll(columns, i -> columns[i].head(1));
    return kernel.apply(frame.bind(1, columns)).repeat(scope.size());
  }

  /** The filter of the rows where this is {@code wanted}, if the kernel selects rows itself. */
  @Nullable RowFilter asFilter(boolean wanted) {
    if (!(kernel instanceof Selector selector)) {
      return null;
    }
    RowSet others = new RowSet(scope);
    return selected -> {
      KernelContext bound = frame.bind(scope.size(), evaluateArguments());
      int count = Inlining.apart(() -> selector.select(bound, selected));
      if (!wanted) {
        count = others.complement(selected, count, scope.size());
      }
      return Selections.keepValid(frame.validity(), selected, count);
    };
  }

  private Column[] evaluateArguments() {
    Column[] columns = new Column[arguments.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = arguments.get(i).evaluate();
    }
    return columns;
  }
}
