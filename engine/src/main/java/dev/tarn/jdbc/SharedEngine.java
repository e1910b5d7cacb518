package dev.tarn.jdbc;

import dev.tarn.api.Engine;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.engine.session.TarnEngine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An engine that counts its users, which are connections and data sources. All users that ask for
 * the same name get the same engine.
 *
 * <p>A pool may close all of its connections at any time and open new ones later. So a named engine
 * that the driver has connected to stays open without users, unless opening it again would restore
 * all that it holds.
 */
final class SharedEngine {
  /** Its monitor also guards {@link #users} and {@link #usedByDriver}. */
  private static final Map<String, SharedEngine> BY_NAME = new HashMap<>();

  private final ConnectionUrl address;
  private int users;
  private boolean usedByDriver;
  private volatile boolean changed;
  private volatile @Nullable Engine engine;

  private SharedEngine(ConnectionUrl address) {
    this.address = address;
  }

  /**
   * Registers a connection of the driver as a user. The connection must call {@link #release} once.
   */
  static SharedEngine acquireForDriver(ConnectionUrl address) {
    SharedEngine shared = acquire(address);
    synchronized (BY_NAME) {
      shared.usedByDriver = true;
    }
    return shared;
  }

  /** Registers the caller as a user. The caller must call {@link #release} once. */
  static SharedEngine acquire(ConnectionUrl address) {
    SharedEngine shared = new SharedEngine(address);
    SharedEngine replaced = null;
    synchronized (BY_NAME) {
      BY_NAME.values().removeIf(SharedEngine::wasClosedByApplication);
      SharedEngine existing = BY_NAME.get(address.name());
      if (existing != null && existing.suits(address)) {
        shared = existing;
      } else if (existing != null && (existing.users > 0 || existing.changed)) {
        throw new TarnException(
            SqlState.UNREACHABLE,
            ("The engine \"%s\" is open with other properties. Give the same ones or none, or close"
                    + " it with connection.unwrap(Engine.class).close()")
                .formatted(address.name()));
      } else if (!address.name().isEmpty()) {
        replaced = BY_NAME.put(address.name(), shared);
      }
      shared.users++;
    }
    try {
      if (replaced != null) {
        replaced.close();
      }
      shared.engine();
      return shared;
    } catch (RuntimeException failure) {
      shared.release();
      throw failure;
    }
  }

  /**
   * Closes the named engines that have no users. Each of the others closes when its last user
   * releases it.
   */
  static void closeUnused() {
    List<SharedEngine> unused;
    synchronized (BY_NAME) {
      BY_NAME.values().forEach(shared -> shared.usedByDriver = false);
      unused = BY_NAME.values().stream().filter(shared -> shared.users == 0).toList();
      BY_NAME.values().removeAll(unused);
    }
    unused.forEach(SharedEngine::close);
  }

  private boolean suits(ConnectionUrl wanted) {
    return wanted.properties().isEmpty() || wanted.properties().equals(address.properties());
  }

  private boolean wasClosedByApplication() {
    return engine instanceof TarnEngine opened && opened.isClosed();
  }

  /**
   * Returns the engine, and opens it on the first call. A slow start-up script blocks only this
   * engine's users.
   */
  synchronized Engine engine() {
    Engine opened = engine;
    if (opened == null) {
      opened = address.open();
      engine = opened;
    }
    return opened;
  }

  /** Records that the engine may now hold something that opening it again would not restore. */
  void markChanged() {
    changed = true;
  }

  void release() {
    synchronized (BY_NAME) {
      users--;
      if (users > 0 || outlivesUsers()) {
        return;
      }
      BY_NAME.remove(address.name(), this);
    }
    close();
  }

  /**
   * Whether the engine stays open without users. That includes one with a start-up script, because
   * the script may write to tables and must not run again when a pool reconnects.
   */
  private boolean outlivesUsers() {
    return usedByDriver && !address.name().isEmpty() && (changed || address.hasScript());
  }

  private synchronized void close() {
    Engine opened = engine;
    if (opened != null) {
      opened.close();
    }
  }
}
