package dev.tarn.runtime;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the JIT from compiling a step's loops into its caller.
 *
 * <p>An access to a segment is cheap only when some eight nested JDK methods are inlined, and the
 * JIT stops at a depth of 15 and at a total size. While one query runs alone, all calls have one
 * target, a whole pipeline becomes one unit, and its innermost loops run several times slower.
 * Apart, they are also compiled only once, and outlive the next query's new types.
 */
public final class Inlining {
  /** The JIT inlines a method into itself only once. */
  private static final int BEYOND_RECURSION_LIMIT = 2;

  private Inlining() {}

  /** Runs a step on a whole batch, in a call that is never inlined. */
  public static <T extends @Nullable Object> T apart(Supplier<T> step) {
    return call(step, BEYOND_RECURSION_LIMIT);
  }

  /** Like {@link #apart}, for a step with no result. */
  public static void runApart(Runnable step) {
    run(step, BEYOND_RECURSION_LIMIT);
  }

  private static <T extends @Nullable Object> T call(Supplier<T> step, int depth) {
    return depth == 0 ? step.get() : call(step, depth - 1);
  }

  private static void run(Runnable step, int depth) {
    if (depth == 0) {
      step.run();
    } else {
      run(step, depth - 1);
    }
  }
}
