package dev.tarn.runtime;

/** Says whether the loops that have a variant for the JDK's incubating Vector API use it. */
public final class VectorApi {
  /** The variants' results are the same, so a thread may see a change late. */
  private static boolean present = detect();

  private VectorApi() {}

  /** Whether the JVM has the module {@code jdk.incubator.vector}. */
  public static boolean isPresent() {
    return present;
  }

  /** Looks again, for a program that has added the module since it started. */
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
