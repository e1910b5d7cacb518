package dev.tarn.exec.runtime;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.column.Batch;
import dev.tarn.api.memory.Allocator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A running query, and its rows as they come. One thread reads; any thread may cancel. */
public final class Execution implements AutoCloseable {
  private final Query query;
  private final Operator plan;
  private final Consumer<Execution> onClose;
  private final Allocator resultMemory;
  private final ResultQueue results;
  private volatile boolean stopped;

  Execution(Query query, Operator plan, Consumer<Execution> onClose) {
    this.query = query;
    this.plan = plan;
    this.onClose = onClose;
    resultMemory = query.pool.newAllocator("The result");
    results = new ResultQueue(plan.types(), query.crew, query.settings.batchSize(), resultMemory);
  }

  void run() {
    try (Allocator _ = query.memory) {
      query.run(plan, List.of(), new Pipeline(query.settings.threads(), results::newWriter), null);
    } catch (Throwable cause) {
      query.crew.fail(cause);
    } finally {
      query.crew.update(() -> stopped = true);
    }
  }

  /**
   * Waits for the next batch, and returns null after the last. Its columns are flat, in their
   * types' own layouts, and valid until the next call or {@link #close()}.
   *
   * @throws TarnException if the query failed or was cancelled; its memory is free by then
   */
  public @Nullable Batch next() {
    Crew crew = query.crew;
    crew.awaitOrCancel(() -> stopped || !results.isEmpty() || crew.failure() != null);
    TarnException failure = crew.failure();
    if (failure != null) {
      close();
      throw failure;
    }
    Batch batch = results.poll();
    if (batch == null) {
      release();
    }
    return batch;
  }

  /** Stops the work soon, and makes {@link #next()} throw. */
  public void cancel() {
    cancel("The query was cancelled");
  }

  /** Like {@link #cancel()}, with the error's message. */
  public void cancel(String message) {
    query.crew.fail(new TarnException(SqlState.QUERY_CANCELLED, message));
  }

  /**
   * What an operator of a profiled query did. It is complete once {@link #next()} has returned
   * null.
   */
  public OperatorProfile profile(Operator operator) {
    return query.profile(operator);
  }

  /** Stops the work, waits for the workers, and frees all memory. */
  @Override
  public void close() {
    cancel("The result is closed");
    query.crew.awaitUninterruptibly(() -> stopped);
    release();
  }

  private void release() {
    resultMemory.close();
    onClose.accept(this);
  }
}
