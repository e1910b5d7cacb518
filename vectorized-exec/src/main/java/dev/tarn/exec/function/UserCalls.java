package dev.tarn.exec.function;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.UserFunction;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.kernel.KernelContext;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Calls of an application's functions. A call has only a name that no built-in function has, and
 * finds its code in the query's {@link ExecutionSettings}.
 */
public final class UserCalls {
  private UserCalls() {}

  /** What the planner may assume of any user function: it can fail, and it sees NULLs. */
  static ScalarDefinition definition(String name) {
    String notation = "(ANY values...) -> ANY";
    ScalarDefinition definition =
        new ScalarDefinition(
            new FunctionDoc("", List.of(name), name + notation, ""),
            new SignaturePattern(name, notation));
    definition
        .seesNulls()
        .kernel(
            context -> {
              var function =
                  (UserFunction.Vectorized)
                      Objects.requireNonNull(context.settings().functions().get(name), name);
              return bound -> apply(function, bound);
            });
    return definition;
  }

  /** Refuses arguments that would need a written cast, or would lose decimal digits. */
  public static void checkArguments(UserFunction function, List<Argument> arguments) {
    List<Type> parameters = function.parameters();
    if (arguments.size() != parameters.size()
        || !IntStream.range(0, arguments.size())
            .allMatch(i -> fits(arguments.get(i), parameters.get(i)))) {
      throw new TarnException(
          SqlState.UNDEFINED_FUNCTION,
          "There is no function %s(%s). Add a cast to fit %s(%s)"
              .formatted(
                  function.name(),
                  names(arguments.stream().map(Argument::type)),
                  function.name(),
                  names(parameters.stream())));
    }
  }

  private static boolean fits(Argument argument, Type parameter) {
    if (parameter instanceof DecimalType decimal && TypeRules.isExact(argument.type())) {
      return TypeRules.asDecimal(argument.type()).scale() <= decimal.scale();
    }
    return argument.isUntyped() || TypeRules.isImplicit(argument.type(), parameter);
  }

  private static String names(Stream<Type> types) {
    return types.map(Type::toString).collect(Collectors.joining(", "));
  }

  /** Runs work that calls the application's code. */
  public static void guard(UserFunction function, Runnable work) {
    try {
      work.run();
    } catch (Throwable failure) {
      throw TarnException.ofUserCode("The function " + function.name(), failure);
    }
  }

  private static Column apply(UserFunction.Vectorized function, KernelContext context) {
    Column[] arguments = new Column[context.argumentCount()];
    for (int i = 0; i < arguments.length; i++) {
      Column flat = context.flat(i);
      arguments[i] = flat.type().isWide() ? context.wide(i) : flat;
    }
    ColumnBuilder results = context.builder();
    guard(function, () -> function.body().accept(new Batch(context.size(), arguments), results));
    if (results.size() != context.size()) {
      throw new TarnException(
          SqlState.USER_CODE_FAILED,
          "The function %s gave %d results for %d rows"
              .formatted(function.name(), results.size(), context.size()));
    }
    return results.build();
  }
}
