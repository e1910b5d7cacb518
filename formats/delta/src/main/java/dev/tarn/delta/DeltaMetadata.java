package dev.tarn.delta;

import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.data.TransactionStateRow;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Map;

/**
 * All of a table's state, other than its files, that decides how rows are read and written.
 *
 * @param id differs for a table that was deleted and made anew
 */
record DeltaMetadata(
    String id,
    Protocol protocol,
    StructType schema,
    List<String> partitionColumns,
    Map<String, String> properties) {
  static DeltaMetadata of(Snapshot snapshot) {
    return new DeltaMetadata(
        snapshot.getMetadata().getId(),
        snapshot.getProtocol(),
        snapshot.getSchema(),
        snapshot.getPartitionColumnNames(),
        snapshot.getTableProperties());
  }

  /** The state of a table that a transaction is about to create. */
  static DeltaMetadata of(Transaction creation, KernelEngine engine) {
    Row state = creation.getTransactionState(engine);
    return new DeltaMetadata(
        "",
        TransactionStateRow.getProtocol(state),
        creation.getSchema(engine),
        creation.getPartitionColumns(engine),
        TransactionStateRow.getConfiguration(state));
  }
}
