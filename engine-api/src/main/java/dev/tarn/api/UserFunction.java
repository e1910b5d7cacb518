package dev.tarn.api;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collector;
import org.jspecify.annotations.Nullable;

/**
 * A function that the application defines, and adds with {@link Engine#register(UserFunction)}.
 *
 * <p>Many threads call it at once. Equal arguments must give equal results, since Tarn may call it
 * once for many rows, while it plans, or not at all. Whatever it throws fails only the query that
 * called it, with SQLSTATE 38000. {@link JavaTypes} says which classes stand for which SQL types.
 */
public sealed interface UserFunction {
  /** The name in SQL, which matches in any letter case. */
  String name();

  /** The types that the arguments are converted to. */
  List<Type> parameters();

  /** The type of the result. */
  Type result();

  /**
   * Defines a scalar function of one argument. For a NULL argument the result is NULL, and the body
   * is not called.
   */
  static <A, R> UserFunction scalar(
      String name, Class<A> parameter, Class<R> result, Function<A, ? extends @Nullable R> body) {
    @SuppressWarnings("unchecked") // The argument was converted to that class.
    Function<List<Object>, @Nullable Object> call = values -> body.apply((A) values.getFirst());
    return scalar(name, List.of(parameter), result, call);
  }

  /**
   * Defines a scalar function of two arguments. If either is NULL the result is NULL, and the body
   * is not called.
   */
  static <A, B, R> UserFunction scalar(
      String name,
      Class<A> first,
      Class<B> second,
      Class<R> result,
      BiFunction<A, B, ? extends @Nullable R> body) {
    @SuppressWarnings("unchecked") // The arguments were converted to those classes.
    Function<List<Object>, @Nullable Object> call =
        values -> body.apply((A) values.get(0), (B) values.get(1));
    return scalar(name, List.of(first, second), result, call);
  }

  /**
   * Defines a scalar function of any number of arguments. If any is NULL the result is NULL, and
   * the body is not called.
   */
  static UserFunction scalar(
      String name,
      List<Class<?>> parameters,
      Class<?> result,
      Function<List<Object>, @Nullable Object> body) {
    List<Type> types = parameters.stream().map(JavaTypes::sqlType).toList();
    List<JavaTypes.Converter> inputs =
        parameters.stream().map(java -> JavaTypes.fromSql(JavaTypes.sqlType(java), java)).toList();
    JavaTypes.Converter output = JavaTypes.toSql(result, JavaTypes.sqlType(result));
    return vectorized(
        name,
        types,
        JavaTypes.sqlType(result),
        (arguments, results) -> {
          for (int row = 0; row < arguments.size(); row++) {
            TarnException.throwIfInterrupted();
            List<Object> values = new ArrayList<>(inputs.size());
            for (int i = 0; i < inputs.size() && !arguments.column(i).isNull(row); i++) {
              values.add(
                  Objects.requireNonNull(
                      inputs.get(i).convert(Values.get(arguments.column(i), row))));
            }
            Values.append(
                results,
                values.size() == inputs.size() ? output.convert(body.apply(values)) : null);
          }
        });
  }

  /**
   * Defines a scalar function that works on whole columns, and so needs no object for each row. The
   * body gets flat columns, which may contain NULLs, and appends one result for each row. It must
   * not keep the batch or the builder after it returns.
   */
  static UserFunction vectorized(
      String name, List<Type> parameters, Type result, BiConsumer<Batch, ColumnBuilder> body) {
    return new Vectorized(name, List.copyOf(parameters), result, body);
  }

  /**
   * Defines an aggregate that keeps one small state for each group, within the memory limit. It
   * skips NULLs, and its result is NULL for a group that has only NULLs.
   *
   * @param initial the state before the first value: a {@code Long}, a {@code Double}, or a record
   *     of primitives
   * @param add returns the state after one more value
   * @param merge combines two states, of which the first has the earlier values
   */
  static <A, S, R> UserFunction aggregate(
      String name,
      Class<A> parameter,
      Class<R> result,
      S initial,
      BiFunction<S, A, S> add,
      BinaryOperator<S> merge,
      Function<S, ? extends @Nullable R> finish) {
    return new Reducing<>(name, parameter, result, initial, add, merge, finish);
  }

  /**
   * Defines an aggregate from a collector, whose state may be of any kind. Tarn first gathers all
   * values, within the memory limit, and then runs the collector on one group after another. It
   * skips NULLs, and its result is NULL for a group that has only NULLs.
   */
  static <A, R> UserFunction aggregate(
      String name,
      Class<A> parameter,
      Class<R> result,
      Collector<? super A, ?, ? extends R> collector) {
    return new Collecting<>(name, parameter, result, collector);
  }

  /** What {@link #vectorized} and {@code scalar} return. */
  record Vectorized(
      String name, List<Type> parameters, Type result, BiConsumer<Batch, ColumnBuilder> body)
      implements UserFunction {}

  /** An aggregate of one argument. */
  sealed interface Aggregate<A> extends UserFunction {
    /** The class of the argument. */
    Class<A> parameterClass();

    /** The class of the result. */
    Class<?> resultClass();

    @Override
    default List<Type> parameters() {
      return List.of(JavaTypes.sqlType(parameterClass()));
    }

    @Override
    default Type result() {
      return JavaTypes.sqlType(resultClass());
    }
  }

  /** An aggregate with a small state. */
  record Reducing<A, S>(
      String name,
      Class<A> parameterClass,
      Class<?> resultClass,
      S initial,
      BiFunction<S, A, S> add,
      BinaryOperator<S> merge,
      Function<S, ?> finish)
      implements Aggregate<A> {
    /** Refuses a state whose size is not fixed. */
    public Reducing {
      Class<?> state = initial.getClass();
      if (state != Long.class
          && state != Double.class
          && !(state.isRecord()
              && Arrays.stream(state.getRecordComponents())
                  .allMatch(part -> part.getType().isPrimitive()))) {
        throw new TarnException(
            SqlState.DATATYPE_MISMATCH,
            "The state of %s must be a Long, a Double or a record of primitives. For %s, pass a Collector"
                .formatted(name, state.getName()));
      }
    }
  }

  /** An aggregate that a collector computes. */
  record Collecting<A>(
      String name,
      Class<A> parameterClass,
      Class<?> resultClass,
      Collector<? super A, ?, ?> collector)
      implements Aggregate<A> {}
}
