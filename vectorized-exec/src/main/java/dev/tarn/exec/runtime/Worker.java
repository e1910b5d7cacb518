package dev.tarn.exec.runtime;

/** One of the threads that run a query. */
public interface Worker {
  /**
   * From 0 to {@link OperatorContext#threads()}, exclusive. Workers that run at the same time have
   * different indexes.
   */
  int index();

  /**
   * Throws if the query was cancelled or has failed. Long work that pushes no batch calls it now
   * and then, outside any lock: it also lets other queries take their turn on the core.
   */
  void checkCancelled();

  /**
   * The position of this worker's current morsel. A later morsel of the query has a higher
   * position.
   */
  long position();

  /**
   * Waits until all morsels before this worker's are done, so that its rows come in their order.
   */
  void awaitTurn();
}
