package dev.tarn.api;

import dev.tarn.api.plan.Plan;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A parsed statement. Each run looks its names up again, and sees the tables as they are then. */
public interface Command {
  /** The number of {@code ?} marks. */
  int parameterCount();

  /**
   * The type that each mark's place in a query calls for, or the type NULL where it calls for none.
   */
  List<Type> parameterTypes();

  /** Whether the statement changes nothing but settings. */
  boolean isReadOnly();

  /** Whether this is EXPLAIN, whose one column holds the parts of a text. */
  boolean isExplain();

  /** Whether the result has columns, as those of a query, EXPLAIN or SHOW do. */
  boolean returnsRows();

  /** The columns that a run with these parameters would give. Nothing runs. */
  List<Field> columns(List<? extends @Nullable Object> parameters);

  /**
   * Starts the statement. One that returns no rows has finished when this returns.
   *
   * @param parameters a value for each {@code ?}: a boxed primitive, a {@code BigInteger}, {@code
   *     BigDecimal}, {@code String}, {@code byte[]}, {@code UUID}, {@code Interval}, a date or time
   *     of {@code java.time}, or a list of such values
   * @param timeout how long after now the statement is cancelled, or zero for never
   */
  Result execute(List<? extends @Nullable Object> parameters, Duration timeout);

  /** Starts the statement with no time-out. */
  default Result execute(@Nullable Object... parameters) {
    return execute(Arrays.<@Nullable Object>asList(parameters), Duration.ZERO);
  }

  /** The optimized plan that a run of this query with these parameters would have. Nothing runs. */
  Plan plan(List<? extends @Nullable Object> parameters);

  /** How far the oldest unfinished run of this command is, if there is one. Any thread may ask. */
  Optional<Progress> progress();

  /**
   * Makes the unfinished runs of this command fail soon, but no later run. Any thread may call it.
   */
  void cancel();

  /**
   * Returns a command for the same statement that remembers a {@link #cancel}: all of its runs fail
   * from then on, including those that start later. Use one for each run that another thread may
   * cancel, so that a cancel just before the run starts is not lost. It shares this command's
   * cached plan, but neither command's {@code cancel} and {@code progress} see the runs of the
   * other.
   */
  Command rememberingCancel();
}
