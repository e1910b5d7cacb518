package dev.tarn.exec.aggregate.state;

import dev.tarn.api.JavaTypes;
import dev.tarn.api.TarnException;
import dev.tarn.api.UserFunction;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.Layout;
import dev.tarn.api.type.Type;
import dev.tarn.exec.function.UserCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * An application's aggregate whose state is a number or a record of primitives. The first word says
 * that a row was seen, and each part of the state has one more.
 */
public final class UserFold<A, S> implements Fold {
  private final UserFunction.Reducing<A, S> function;
  private final List<Type> parts;
  private final boolean isRecord;
  private final JavaTypes.Converter readArgument;
  private final JavaTypes.Converter readState;
  private final JavaTypes.Converter writeState;

  public UserFold(UserFunction.Reducing<A, S> function) {
    this.function = function;
    Class<?> stateClass = function.initial().getClass();
    Type state = JavaTypes.sqlType(stateClass);
    isRecord = stateClass.isRecord();
    parts = isRecord ? state.children() : List.of(state);
    readArgument = JavaTypes.fromSql(function.parameters().getFirst(), function.parameterClass());
    readState = JavaTypes.fromSql(state, stateClass);
    writeState = JavaTypes.toSql(stateClass, state);
  }

  public StateKind kind() {
    return StateKind.strict(
        "user " + function.name(), 1 + parts.size(), _ -> this, StateKind.Trait.ORDERED);
  }

  public Finisher finisher(AggregateWorkspace workspace) {
    JavaTypes.Converter writeResult = JavaTypes.toSql(function.resultClass(), function.result());
    return Results.each(
        function.result(),
        workspace,
        (states, state, results) ->
            UserCalls.guard(
                function,
                () ->
                    Values.append(
                        results,
                        writeResult.convert(function.finish().apply(load(states, state))))));
  }

  @Override
  @SuppressWarnings("unchecked") // The argument was converted to that class.
  public void update(States states, int[] groups, Column[] arguments, int count) {
    UserCalls.guard(
        function,
        () -> {
          for (int row = 0; row < count; ) {
            int group = groups[row];
            S state = load(states, group);
            for (; row < count && groups[row] == group; row++) {
              TarnException.throwIfInterrupted();
              state =
                  function
                      .add()
                      .apply(
                          state,
                          (A)
                              Objects.requireNonNull(
                                  readArgument.convert(Values.get(arguments[0], row))));
            }
            store(states, group, state);
          }
        });
  }

  @Override
  public void combine(States source, int[] from, States target, int[] to, int count) {
    UserCalls.guard(
        function,
        () -> {
          for (int i = 0; i < count; i++) {
            if (source.get(from[i], 0) != 0) {
              S later = load(source, from[i]);
              store(
                  target,
                  to[i],
                  target.get(to[i], 0) == 0
                      ? later
                      : function.merge().apply(load(target, to[i]), later));
            }
          }
        });
  }

  @SuppressWarnings("unchecked") // The state is converted to the class of the initial one.
  private S load(States states, int state) {
    if (states.get(state, 0) == 0) {
      return function.initial();
    }
    List<Object> values = new ArrayList<>(parts.size());
    for (Type part : parts) {
      long word = states.get(state, 1 + values.size());
      values.add(
          part.layout() == Layout.DOUBLE
              ? Double.valueOf(Double.longBitsToDouble(word))
              : Values.fromLong(part, word));
    }
    return (S) Objects.requireNonNull(readState.convert(isRecord ? values : values.getFirst()));
  }

  private void store(States states, int state, S value) {
    Object converted = Objects.requireNonNull(writeState.convert(value), "a state cannot be null");
    List<?> values = isRecord ? (List<?>) converted : List.of(converted);
    states.set(state, 0, 1);
    for (int i = 0; i < parts.size(); i++) {
      states.set(
          state,
          1 + i,
          values.get(i) instanceof Double number
              ? Double.doubleToRawLongBits(number)
              : Values.toLong(parts.get(i), values.get(i)));
    }
  }
}
