package dev.tarn.files;

import dev.tarn.api.table.RowOutput;

/** Encodes rows into a file. {@link #finish()} writes the end of the file and commits it. */
public interface FileOutput extends RowOutput, AutoCloseable {
  /** Creates the file now, so that there is one even if no rows follow. */
  void start();

  /** Discards the file, unless it is finished. */
  @Override
  void close();
}
