package dev.tarn.remote.split;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.table.Scan;
import dev.tarn.api.table.ScanContext;
import dev.tarn.api.type.Field;
import dev.tarn.planner.logical.Lists;
import dev.tarn.runtime.JoinableThreadFactory;
import java.io.Reader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Scans rows that arrive from another machine. A separate thread receives them into a short queue,
 * so the query's worker never blocks in I/O that a cancel cannot interrupt.
 */
public final class RemoteScan implements Scan, Scan.Reader {
  /** About how many bytes of rows a chunk should hold. */
  public static final int CHUNK_BYTES = 256 << 10;

  private static final int CHUNKS_AHEAD = 4;
  private static final long POLL_MILLIS = 20;
  private static final Duration BETWEEN_CANCELS = Duration.ofMillis(250);
  private static final int MAX_CANCELS = 12;
  private static final Chunk END = (_, _) -> 0;
  private static final Chunk EMPTY = (_, _) -> 0;

  /** Some rows as they were received. */
  public interface Chunk {
    /** Appends up to {@code most} further rows, and says how many. */
    int appendTo(List<ColumnBuilder> columns, int most);

    /** Whether huge rows make it so large that no other chunk should be on the heap beside it. */
    default boolean isHuge() {
      return false;
    }
  }

  /** Runs one query on the remote engine. */
  public interface Sender {
    /**
     * Runs the query and passes all of its rows to the receiver, or throws. It may stop once the
     * receiver returns false.
     */
    void send(Predicate<Chunk> receiver);

    /**
     * Throws if the rows that were handed over may be wrong. It is called after {@link #send} has
     * ended, if the query has used only the first rows and so has not seen how it ended.
     */
    default void checkPartialResult(Runnable checkCancelled) {}

    /** Asks the server to stop, from another thread. It does not throw. */
    void cancel();

    /** Drops the connection to a server that does not stop. It does not throw. */
    void abort();
  }

  private final JoinableThreadFactory threads = new JoinableThreadFactory("tarn-remote", 0);
  private final Sender sender;
  private final ScanContext context;
  private final List<ColumnBuilder> columns;
  private final BlockingQueue<Chunk> chunks = new ArrayBlockingQueue<>(CHUNKS_AHEAD);
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private volatile boolean closed;
  private volatile @Nullable TarnException failure;
  private boolean started;
  private @Nullable Chunk current;

  public RemoteScan(Sender sender, List<Field> fields, ScanContext context) {
    this.sender = sender;
    this.context = context;
    columns = Lists.map(fields, field -> new ColumnBuilder(field.type(), context.memory()));
  }

  @Override
  public int splitCount() {
    return 1;
  }

  @Override
  public Reader newReader() {
    return this;
  }

  @Override
  public void open(int split) {
    threads.newThread(this::receive).start();
    started = true;
  }

  private void receive() {
    try {
      sender.send(this::accept);
    } catch (Throwable cause) {
      failure = TarnException.from(cause);
    } finally {
      ended.complete(true);
      offer(END);
    }
  }

  /**
   * Queues a chunk. After a huge chunk it queues empty ones, which blocks the sender until the huge
   * one has been read.
   */
  private boolean accept(Chunk chunk) {
    int fillers = chunk.isHuge() ? CHUNKS_AHEAD + 1 : 0;
    boolean wanted = offer(chunk);
    for (int i = 0; wanted && i < fillers; i++) {
      wanted = offer(EMPTY);
    }
    return wanted;
  }

  private boolean offer(Chunk chunk) {
    try {
      while (!closed) {
        if (chunks.offer(chunk, POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          return true;
        }
      }
    } catch (InterruptedException e) {
      failure =
          new TarnException(
              SqlState.QUERY_CANCELLED, "The thread that receives rows was interrupted", e);
    }
    return false;
  }

  @Override
  public @Nullable Batch next() {
    columns.forEach(ColumnBuilder::clear);
    while (current != END) {
      int size = current == null ? 0 : current.appendTo(columns, context.batchSize());
      if (size > 0) {
        context.count("rows received", size);
        return new Batch(size, columns.stream().map(ColumnBuilder::build).toArray(Column[]::new));
      }
      current = chunks.poll();
      if (current == null) {
        context.idle(this::await);
      }
    }
    throwFailure();
    return null;
  }

  private void await() {
    try {
      while ((current = chunks.poll(POLL_MILLIS, TimeUnit.MILLISECONDS)) == null) {
        context.checkCancelled();
        throwFailure();
      }
    } catch (InterruptedException e) {
      context.checkCancelled();
      throw new TarnException(SqlState.QUERY_CANCELLED, "The query's thread was interrupted", e);
    }
  }

  private void throwFailure() {
    TarnException cause = failure;
    if (cause != null) {
      throw cause;
    }
  }

  /**
   * Waits for the sender to stop, because the query may need the connection again. A cancelled
   * query does not wait.
   */
  @Override
  public void close() {
    closed = true;
    chunks.clear();
    if (started && !ended.isDone()) {
      if (isCancelled()) {
        AbandonableCall.run(AbandonableCall.AFTER_CANCEL, this::stop);
      } else {
        stop();
      }
    }
    if (ended.isDone()) {
      threads.join(BETWEEN_CANCELS);
    }
    if (current != null && current != END && !isCancelled()) {
      sender.checkPartialResult(context::checkCancelled);
    }
  }

  private boolean isCancelled() {
    try {
      context.checkCancelled();
      return false;
    } catch (TarnException _) {
      return true;
    }
  }

  /** A cancel that reaches the server before the query does is lost, so it is repeated. */
  private void stop() {
    for (int cancels = 0; !ended.isDone(); cancels++) {
      if (cancels == MAX_CANCELS) {
        sender.abort();
        return;
      }
      sender.cancel();
      threads.join(BETWEEN_CANCELS);
    }
  }
}
