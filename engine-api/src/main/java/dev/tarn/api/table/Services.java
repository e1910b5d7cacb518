package dev.tarn.api.table;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The services that an engine shares with its formats and catalogs, such as its storage. They are
 * looked up by class, because their classes belong to modules that this API does not depend on. Any
 * thread may call it.
 */
public final class Services {
  private final Map<Class<?>, Object> byType = new HashMap<>();

  private final @Nullable Services parent;

  public Services() {
    parent = null;
  }

  /**
   * Creates the services of one statement. Any that are not added here are looked up in {@code
   * parent}.
   */
  public Services(Services parent) {
    this.parent = parent;
  }

  /** Adds a service, and returns this. */
  public synchronized <T> Services with(Class<T> type, T service) {
    byType.put(type, service);
    return this;
  }

  /** A service that the engine has added. */
  public synchronized <T> T get(Class<T> type) {
    return parent != null && !byType.containsKey(type)
        ? parent.get(type)
        : type.cast(Objects.requireNonNull(byType.get(type), type.getName()));
  }
}
