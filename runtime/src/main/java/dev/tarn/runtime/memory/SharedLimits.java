package dev.tarn.runtime.memory;

/**
 * The limits on memory and on temporary files that a group of pools share, as long as they have no
 * limits of their own. Without this, ten engines would take ten times the default limit.
 */
public final class SharedLimits {
  /** The group of all engines that applications open in this JVM. */
  public static final SharedLimits OF_JVM = new SharedLimits();

  final PoolLock lock = new PoolLock();
  final MemoryBudget memory = new MemoryBudget();
  final SpillSpace.Quota temporaryFiles = new SpillSpace.Quota();

  /** Makes a group that is separate from the JVM's other engines. */
  public SharedLimits() {}
}
