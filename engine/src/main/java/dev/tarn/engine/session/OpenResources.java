package dev.tarn.engine.session;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Tracks the resources that an owner has opened, so that it can close them when it is closed
 * itself.
 */
final class OpenResources<T> {
  private final String owner;
  private final Consumer<T> stopper;
  private final Consumer<T> closer;
  private final Set<T> open = new HashSet<>();
  private boolean closed;

  /** The {@code stopper} tells a resource to end its work, and does not wait for that. */
  OpenResources(String owner, Consumer<T> stopper, Consumer<T> closer) {
    this.stopper = stopper;
    this.owner = owner;
    this.closer = closer;
  }

  synchronized boolean isClosed() {
    return closed;
  }

  synchronized void checkOpen() {
    if (closed) {
      throw new TarnException(SqlState.CONNECTION_CLOSED, "The " + owner + " is closed");
    }
  }

  synchronized T add(T resource) {
    checkOpen();
    open.add(resource);
    return resource;
  }

  synchronized void remove(T resource) {
    open.remove(resource);
  }

  synchronized List<T> list() {
    return List.copyOf(open);
  }

  /** Takes no more resources, and stops all that are open. */
  void stop() {
    synchronized (this) {
      closed = true;
    }
    list().forEach(stopper);
  }

  /**
   * Stops all resources, and then closes them. Closing happens outside the lock, because it may
   * wait for a thread that uses the resource.
   */
  void close() {
    stop();
    list().forEach(closer);
  }
}
