package dev.tarn.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One user of an engine, with settings of its own. It may have several results open at once. */
public interface Session extends AutoCloseable {
  /**
   * Runs statements that semicolons separate, and returns the result of the last. A query's rows
   * are computed as they are read, so its errors may come from the result.
   *
   * @param parameters the values of the last statement's {@code ?} marks, as for {@link Command}
   */
  Result execute(String sql, @Nullable Object... parameters);

  /** Parses statements that semicolons separate, and runs none of them. */
  List<Command> prepare(String sql);

  /** Closes the results that are still open. */
  @Override
  void close();
}
