package dev.tarn.storage;

import java.lang.foreign.MemorySegment;

/** A file that is open for reading at any position. */
public interface OpenFile extends AutoCloseable {
  /** Fills all of {@code target}, or fails if the file ends first. */
  void read(long position, MemorySegment target);

  /**
   * Fails if the file has been overwritten since it was opened. A reader calls it after reading and
   * before it passes on what it has read. A store whose every read checks the version does nothing.
   */
  default void checkUnchanged() {}

  @Override
  void close();
}
