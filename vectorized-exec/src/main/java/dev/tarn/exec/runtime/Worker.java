package dev.tarn.exec.runtime;

/** One of the threads that run a query. */
public interface Worker {
  /** From 0 to {@link OperatorContext#threads()}, exclusive. No two run at once with one index. */
  int index();

  /**
   * Throws if the query was cancelled or has failed. Long work that pushes no batch calls it now
   * and then, outside any lock: it also lets other queries take their turn on the core.
   */
  void checkCancelled();

  /** A number of this worker's current morsel, which rises over the whole query. */
  long position();

  /**
   * Waits until all morsels before this worker's are done, so that its rows come in their order.
   */
  void awaitTurn();
}
