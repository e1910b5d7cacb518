package dev.tarn.jdbc;

import dev.tarn.api.Engine;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An engine that is open while it has users. One with a name is found by all who ask for that name.
 */
final class SharedEngine {
  private static final Map<String, SharedEngine> BY_NAME = new HashMap<>();

  private final Address address;

  /** Guarded by {@link #BY_NAME}. */
  private int users;

  private @Nullable Engine engine;

  private SharedEngine(Address address) {
    this.address = address;
  }

  /** Makes the caller a user, who must call {@link #release} once. */
  static SharedEngine acquire(Address address) {
    SharedEngine shared;
    synchronized (BY_NAME) {
      shared =
          address.name().isEmpty()
              ? new SharedEngine(address)
              : BY_NAME.computeIfAbsent(address.name(), _ -> new SharedEngine(address));
      if (!address.properties().isEmpty()
          && !address.properties().equals(shared.address.properties())) {
        throw new TarnException(
            SqlState.UNREACHABLE,
            "The engine \""
                + address.name()
                + "\" is open with other properties: give the same ones, or none");
      }
      shared.users++;
    }
    try {
      shared.engine();
      return shared;
    } catch (RuntimeException failure) {
      shared.release();
      throw failure;
    }
  }

  /** The first user opens it. A slow start-up script holds up only the users of this one. */
  synchronized Engine engine() {
    if (engine == null) {
      engine = address.open();
    }
    return engine;
  }

  void release() {
    synchronized (BY_NAME) {
      if (--users > 0) {
        return;
      }
      BY_NAME.remove(address.name(), this);
    }
    synchronized (this) {
      if (engine != null) {
        engine.close();
      }
    }
  }
}
