package dev.tarn.remote.sql;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A table as the other engine's SQL reads it.
 *
 * @param name as it stands in FROM
 * @param columns one for each column of Tarn's table
 */
public record Source(String name, List<SourceColumn> columns) {
  /**
   * One column.
   *
   * @param conversion makes a reference to the column into a value that behaves as Tarn's type
   *     does, and keeps NULL
   * @param plainText whether it is text that {@code =} finds, perhaps among values that Tarn tells
   *     apart
   */
  public record SourceColumn(String name, UnaryOperator<String> conversion, boolean plainText) {
    public SourceColumn(String name) {
      this(name, UnaryOperator.identity(), false);
    }
  }
}
