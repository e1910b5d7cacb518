package dev.tarn.runtime;

/** Decides whether loops use their variants for the JDK's incubating Vector API. */
public final class VectorApi {
  /**
   * This need not be volatile: both variants give the same results, so it is harmless if a thread
   * sees a change late.
   */
  private static boolean present = detect();

  private VectorApi() {}

  /** Whether the JVM has the module {@code jdk.incubator.vector}. */
  public static boolean isPresent() {
    return present;
  }

  /** Checks for the module again, for a program that has added it since it started. */
  public static void refresh() {
    present = detect();
  }

  private static boolean detect() {
    try {
      Class.forName("jdk.incubator.vector.Vector", false, null);
      return true;
    } catch (ClassNotFoundException _) {
      return false;
    }
  }
}
