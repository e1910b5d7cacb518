package dev.tarn.api.memory;

/** A running query, as the pool sees it when memory is short. No method may block. */
public interface Tenant {
  /** The {@link System#nanoTime()} of its first start. */
  long startedAt();

  /**
   * Whether it will free nothing until its reader, or something else that it waits for, goes on.
   */
  boolean isIdle();

  /** Whether it could give up its memory and start again, unnoticed by its reader. */
  boolean canRestart();

  /** Tells it to free everything and start again, unless it is too late for that. */
  boolean evict();

  /** Throws if it was cancelled or has failed. */
  void checkCancelled();

  /** Lets other queries have the caller's share of the processor, since it is about to wait. */
  void lendCore();
}
