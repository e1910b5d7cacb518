package dev.tarn.engine;

import dev.tarn.api.Engine;
import dev.tarn.api.Session;
import dev.tarn.api.StorageLocation;
import dev.tarn.api.TarnException;
import dev.tarn.api.memory.MemoryPool;
import dev.tarn.api.table.Services;
import dev.tarn.engine.catalog.Attachments;
import dev.tarn.engine.catalog.Relations;
import dev.tarn.engine.catalog.TableFunctions;
import dev.tarn.engine.settings.Setting;
import dev.tarn.engine.settings.Settings;
import dev.tarn.exec.runtime.Scheduler;
import dev.tarn.planner.parser.Statement;
import dev.tarn.storage.Storage;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** What all sessions share. */
public final class TarnEngine implements Engine {
  /**
   * Parsing and planning recurse, so they run on threads of their own: what a statement may contain
   * then does not depend on the caller's stack. Only the pages in use cost memory.
   */
  private static final long PLANNER_STACK_BYTES = 256 << 20;

  final MemoryPool pool;
  volatile Settings defaults;
  final Relations relations = new Relations();
  final Storage storage = new Storage();
  final Services services = new Services().with(Storage.class, storage);
  final TableFunctions functions;
  final Attachments attachments;
  final Guard guard;
  final Scheduler scheduler = new Scheduler();
  final ExecutorService planners =
      Executors.newCachedThreadPool(
          threads("tarn-planner-").stackSize(PLANNER_STACK_BYTES).factory());
  final ScheduledExecutorService timer = newTimer();
  private final OpenResources<TarnSession> sessions =
      new OpenResources<>("engine", TarnSession::close);

  /** Opens an engine, which sets the pool's limit and closes the pool when it is closed itself. */
  public TarnEngine(Map<String, String> settings, MemoryPool pool) {
    this.pool = pool;
    defaults = Settings.defaults().with(settings);
    pool.setLimit(defaults.get(Setting.MEMORY_LIMIT));
    functions = new TableFunctions(pool, services);
    attachments = new Attachments(pool, services);
    guard = new Guard(storage.restrictions(), defaults);
  }

  /** Runs a start-up script, and keeps what it sets for all later sessions. */
  void runAtStart(String script) {
    try (TarnSession session = new TarnSession(this, _ -> {})) {
      guard.asApplication(
          () -> session.prepare(script).forEach(command -> command.execute().finish()));
      defaults = session.settings();
    }
  }

  private static Thread.Builder.OfPlatform threads(String name) {
    return Thread.ofPlatform().name(name, 1).daemon().inheritInheritableThreadLocals(false);
  }

  private static ScheduledExecutorService newTimer() {
    var timer = new ScheduledThreadPoolExecutor(1, threads("tarn-timer-").factory());
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }

  @Override
  public Session newSession() {
    return sessions.add(new TarnSession(this, sessions::remove));
  }

  @Override
  public void attach(String name, Object catalog, Map<String, String> options) {
    try {
      attachments.attach(name, catalog, options, Statement.OnConflict.FAIL);
    } catch (RuntimeException failure) {
      throw TarnException.from(failure);
    }
  }

  @Override
  public void addLocation(StorageLocation location) {
    storage.locations().add(location, true);
  }

  @Override
  public void close() {
    sessions.close();
    scheduler.close();
    planners.shutdownNow();
    timer.shutdownNow();
    relations.clear();
    attachments.close();
    pool.close();
  }
}
