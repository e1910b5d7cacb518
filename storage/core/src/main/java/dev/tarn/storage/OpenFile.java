package dev.tarn.storage;

import java.lang.foreign.MemorySegment;

/** A file that is open for reading at any position. */
public interface OpenFile extends AutoCloseable {
  /** Fills all of {@code target}, or fails if the file ends first. */
  void read(long position, MemorySegment target);

  @Override
  void close();
}
