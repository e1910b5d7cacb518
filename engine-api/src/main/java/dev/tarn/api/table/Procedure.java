package dev.tarn.api.table;

/**
 * What CALL runs for its effect on another system. An engine that is read-only runs none. They are
 * found with {@link java.util.ServiceLoader}.
 */
public interface Procedure {
  /** The name that calls it, in lower case. */
  String name();

  /**
   * Runs to its end.
   *
   * @param checkCancelled throws if the statement was cancelled. Long work calls it now and then.
   */
  void run(TableFunction.Call call, Runnable checkCancelled);
}
