package dev.tarn.api;

import dev.tarn.api.plan.Plan;
import java.util.Arrays;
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

  /** Parses one statement, to run it later or many times. */
  default Command prepare(String sql) {
    List<Command> commands = parse(sql);
    if (commands.size() != 1) {
      throw new TarnException(
          SqlState.SYNTAX_ERROR,
          "A prepared statement is one statement, and this text has " + commands.size());
    }
    return commands.getFirst();
  }

  /** Parses statements that semicolons separate, and runs none of them. */
  List<Command> parse(String sql);

  /** The optimized plan of a query, which does not run. */
  default Plan plan(String query, @Nullable Object... parameters) {
    return prepare(query).plan(Arrays.<@Nullable Object>asList(parameters));
  }

  /** Closes the results that are still open. */
  @Override
  void close();
}
