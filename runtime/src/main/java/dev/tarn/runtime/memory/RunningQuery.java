package dev.tarn.runtime.memory;

/**
 * What the {@link AdmissionQueue} needs from a query when memory is short. The methods are called
 * under the pool's lock, so none of them may block.
 */
public interface RunningQuery {
  /** The {@link System#nanoTime()} at which the query first started, before any restart. */
  long startedAt();

  /**
   * Whether the query will free no memory until something outside the engine happens, such as its
   * reader asking for more rows.
   */
  boolean isIdle();

  /** Whether the query could free its memory and start again without its reader noticing. */
  boolean canRestart();

  /**
   * Tells the query to free all of its memory and to start again later.
   *
   * @return false if it is too late for that, because the query has returned a row
   */
  boolean requestRestart();

  /**
   * Asks the query to free the memory that it holds only because its result has not been read yet.
   *
   * @param urgent whether some request is blocked until memory is freed
   * @return whether the query is in the middle of freeing such memory
   */
  boolean requestRelease(boolean urgent);

  /** Throws if the query was cancelled or has failed. */
  void checkCancelled();

  /** Lets other queries use the calling thread's core, because the thread is about to wait. */
  void yieldCore();
}
