package dev.tarn.runtime;

import dev.tarn.api.TarnException;
import dev.tarn.api.column.Column;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.table.ScanContext;
import dev.tarn.api.type.Type;
import java.util.function.UnaryOperator;

/**
 * The context of a scan that one thread runs outside any query, such as the scan of a table's
 * delete file. It keeps no counters, is never cancelled, and cannot cast.
 */
public record StandaloneScanContext(Allocator memory, int batchSize) implements ScanContext {
  @Override
  public int threads() {
    return 1;
  }

  @Override
  public void count(String figure, long amount) {}

  @Override
  public void checkCancelled() {}

  @Override
  public UnaryOperator<Column> cast(Type from, Type to, Allocator castMemory) {
    throw TarnException.unsupported("A cast outside a query");
  }
}
