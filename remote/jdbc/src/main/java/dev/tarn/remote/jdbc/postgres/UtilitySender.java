package dev.tarn.remote.jdbc.postgres;

import dev.tarn.remote.split.RemoteScan;
import java.util.Set;
import java.util.function.Predicate;

/** Reads the few rows of SHOW or EXPLAIN, which COPY does not take, in the statement's snapshot. */
record UtilitySender(ReadTransaction transaction, RemoteScan.Sender rows)
    implements RemoteScan.Sender {
  @Override
  public void send(Predicate<RemoteScan.Chunk> receiver) {
    transaction.beforeQuery(Set.of());
    rows.send(receiver);
    transaction.afterQuery(Set.of());
  }

  @Override
  public void cancel() {
    rows.cancel();
  }

  @Override
  public void abort() {
    rows.abort();
  }
}
