package dev.tarn.exec.runtime;

import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One object for each worker, created when that worker first asks for it. */
public final class PerWorker<T> {
  private final AtomicReferenceArray<@Nullable T> objects;
  private final IntFunction<T> factory;

  /** The factory is given the index of the worker, and runs on that worker's thread. */
  public PerWorker(int workers, IntFunction<T> factory) {
    objects = new AtomicReferenceArray<>(workers);
    this.factory = factory;
  }

  public T get(Worker worker) {
    return get(worker.index());
  }

  public T get(int worker) {
    T object = objects.get(worker);
    if (object == null) {
      object = factory.apply(worker);
      objects.set(worker, object);
    }
    return object;
  }

  /** The objects that have been created so far. */
  public List<T> all() {
    return IntStream.range(0, objects.length())
        .mapToObj(objects::get)
        .flatMap(Stream::ofNullable)
        .toList();
  }
}
