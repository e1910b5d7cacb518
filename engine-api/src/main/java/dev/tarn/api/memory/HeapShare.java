package dev.tarn.api.memory;

/** The part of the Java heap that queries may fill. The rest is the application's. */
public final class HeapShare {
  /** A third of the heap, for all engines together. */
  static final HeapShare OF_JVM = new HeapShare(Runtime.getRuntime().maxMemory() / 3);

  final long bytes;
  private long used;

  /** For tests: a share apart from that of the JVM's other engines. */
  public HeapShare(long bytes) {
    this.bytes = bytes;
  }

  synchronized long used() {
    return used;
  }

  synchronized boolean hasRoom(long more) {
    return more <= bytes - used;
  }

  synchronized boolean tryTake(long more) {
    boolean fits = hasRoom(more);
    used += fits ? more : 0;
    return fits;
  }

  synchronized void give(long less) {
    used -= less;
  }
}
