package dev.tarn.exec.runtime;

/** The start of a pipeline: rows in numbered morsels, which workers claim in ascending order. */
public interface Source {
  int morselCount();

  /** Called at most once for each worker. */
  Producer newProducer(Worker worker);

  /** Whether the order of the rows is part of the answer. Such a source runs on one worker. */
  default boolean isOrdered() {
    return false;
  }

  /** One worker's part of a source. */
  interface Producer {
    /** Pushes a morsel's rows, and returns false as soon as a push does. */
    boolean produce(int morsel, BatchConsumer output);

    /** Frees the buffers that can be made again. It is called between morsels. */
    default void releaseMemory() {}
  }
}
