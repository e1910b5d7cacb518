package dev.tarn.exec.row;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One object for each worker, made when that worker first asks for it. */
public final class PerWorker<T> {
  private final Supplier<T> factory;
  private final AtomicReferenceArray<@Nullable T> objects;

  public PerWorker(Workers workers, Supplier<T> factory) {
    this.factory = factory;
    objects = new AtomicReferenceArray<>(workers.count());
  }

  public T get(int worker) {
    T object = objects.get(worker);
    if (object == null) {
      object = factory.get();
      objects.set(worker, object);
    }
    return object;
  }
}
