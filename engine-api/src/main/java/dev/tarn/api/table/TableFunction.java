package dev.tarn.api.table;

import dev.tarn.api.memory.MemoryPool;
import java.util.List;
import java.util.Map;

/**
 * A function in FROM that opens a table, such as {@code read_parquet}. Each engine finds its own
 * instances with {@link java.util.ServiceLoader}, so an instance may hold a cache.
 */
public interface TableFunction {
  /** The names that call it, in lower case. */
  List<String> names();

  /** Opens the table as it is now. */
  Table open(Call call);

  /**
   * The constant arguments of one call, as {@link dev.tarn.api.column.Values} describes them.
   *
   * @param options the arguments written as {@code name => value}, by their names in lower case
   * @param memory the engine's pool, for what opening the table must read
   */
  record Call(
      String name, List<Object> arguments, Map<String, Object> options, MemoryPool memory) {}
}
