package dev.tarn.exec.aggregate;

import dev.tarn.exec.runtime.Worker;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object for each worker, made when that worker first asks for it. */
final class PerWorker<T> {
  private final AtomicReferenceArray<@Nullable T> objects;
  private final Function<Worker, T> factory;

  PerWorker(int threads, Function<Worker, T> factory) {
    objects = new AtomicReferenceArray<>(threads);
    this.factory = factory;
  }

  T get(Worker worker) {
    T object = objects.get(worker.index());
    if (object == null) {
      object = factory.apply(worker);
      objects.set(worker.index(), object);
    }
    return object;
  }

  /** The objects that were made. */
  List<T> all() {
    return IntStream.range(0, objects.length())
        .mapToObj(objects::get)
        .flatMap(Stream::ofNullable)
        .toList();
  }
}
