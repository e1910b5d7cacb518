package dev.tarn.remote.jdbc.postgres;

import dev.tarn.api.SqlState;
import dev.tarn.remote.jdbc.RemoteConnection;
import dev.tarn.remote.split.RemoteEngine;
import dev.tarn.remote.split.RemoteScan;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Predicate;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * Reads a query through binary COPY, in which the server sends each row as a message of its own.
 */
final class CopySender implements RemoteScan.Sender {
  /** The signature, the flags, and the length of an extension that is empty. */
  private static final int HEADER_BYTES = 19;

  private static final int BYTES_PER_MESSAGE = 64;
  private static final int HUGE_BYTES = 4 * RemoteScan.CHUNK_BYTES;
  private static final short TRAILER = -1;

  private final ReadTransaction transaction;
  private final RemoteEngine.RemoteQuery query;
  private volatile boolean checked;

  CopySender(ReadTransaction transaction, RemoteEngine.RemoteQuery query) {
    this.transaction = transaction;
    this.query = query;
  }

  @Override
  public void send(Predicate<RemoteScan.Chunk> receiver) {
    transaction.beforeQuery(query.sources());
    RemoteScan.Chunk last = remote().get(connection -> read(startCopy(connection), receiver));
    transaction.afterQuery(query.sources());
    checked = true;
    boolean _ = receiver.test(last);
  }

  /**
   * A query that is stopped gives up its locks, which were the only record of the tables that its
   * functions read. So if any table has changed, the query is run again to its end and checked.
   */
  @Override
  public void checkPartialResult(Runnable checkCancelled) {
    if (!checked && transaction.mayHaveReadChangedTable(query.sources())) {
      remote()
          .useCancellably(connection -> read(startCopy(connection), _ -> false), checkCancelled);
      transaction.afterQuery(query.sources());
    }
  }

  private CopyOut startCopy(Connection connection) throws SQLException {
    PGConnection postgres = connection.unwrap(PGConnection.class);
    remote().onCancel(postgres::cancelQuery);
    return postgres.getCopyAPI().copyOut("COPY (" + query.sql() + ") TO STDOUT (FORMAT binary)");
  }

  private RemoteConnection remote() {
    return transaction.server().remote();
  }

  /**
   * Passes all chunks but the last to the receiver, and returns the last. Rows that are no longer
   * wanted are still read until the cancel takes effect, so that the connection stays usable.
   */
  private RemoteScan.Chunk read(CopyOut copy, Predicate<RemoteScan.Chunk> receiver)
      throws SQLException {
    Queue<ByteBuffer> rows = new ArrayDeque<>();
    long bytes = 0;
    int skipped = HEADER_BYTES;
    boolean complete = false;
    for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
      ByteBuffer row = ByteBuffer.wrap(message).position(skipped);
      skipped = 0;
      if (row.hasRemaining()) {
        complete = row.getShort() == TRAILER;
        if (!complete) {
          rows.add(row);
        }
      }
      bytes += BYTES_PER_MESSAGE + message.length;
      if (bytes >= RemoteScan.CHUNK_BYTES) {
        boolean _ = receiver.test(new BinaryRows(query.columns(), rows, bytes > HUGE_BYTES));
        rows = new ArrayDeque<>();
        bytes = 0;
      }
    }
    if (!complete) {
      throw new SQLException("The rows ended early", SqlState.CONNECTION_LOST.code());
    }
    return new BinaryRows(query.columns(), rows, false);
  }

  @Override
  public void cancel() {
    remote().cancel();
  }

  @Override
  public void abort() {
    remote().abort();
  }
}
