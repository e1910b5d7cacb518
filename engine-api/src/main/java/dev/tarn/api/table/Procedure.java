package dev.tarn.api.table;

/**
 * A procedure that the CALL statement runs for its effect on another system. A read-only engine
 * refuses to run procedures. Engines find them with {@link java.util.ServiceLoader}.
 */
public interface Procedure {
  /** The name that calls it, in lower case. */
  String name();

  /**
   * Runs the procedure, and returns when it has finished.
   *
   * @param checkCancelled throws if the statement was cancelled. Long work calls it now and then.
   */
  void run(TableFunction.Call call, Runnable checkCancelled);
}
