package dev.tarn.parquet;

import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.Domain;
import dev.tarn.api.table.ScanFilter;
import dev.tarn.storage.Entry;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One Parquet file of a table, and what the table's format knows of it. Any thread may call it. */
public interface DataFile {
  Entry file();

  /**
   * The columns that have one value in this file, such as partition values, by their index. They
   * are not read from the file, and a filter that they fail skips it unopened.
   */
  default Map<Integer, @Nullable Object> constants() {
    return Map.of();
  }

  /**
   * False only if no row has a value of the domain in this column. It is asked before the file is
   * opened.
   */
  default boolean mayMatch(int column, Domain domain) {
    return true;
  }

  /**
   * Whether the columns' types are only what this file has in common with others. A value that its
   * conversion would change is then an error. Otherwise a table's schema says what the values mean.
   */
  default boolean hasInferredTypes() {
    return false;
  }

  /** The positions of the deleted rows, ascending. Each thread that reads the file asks once. */
  default PrimitiveIterator.OfLong deletedPositions(Allocator memory) {
    return LongStream.empty().iterator();
  }

  /**
   * Conditions that rows which are not deleted pass. They run before any of the query's that can
   * fail.
   */
  default List<ScanFilter> rowFilters() {
    return List.of();
  }
}
