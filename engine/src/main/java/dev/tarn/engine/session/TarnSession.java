package dev.tarn.engine.session;

import dev.tarn.api.Command;
import dev.tarn.api.Result;
import dev.tarn.api.Session;
import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.engine.catalog.MemoryCatalog;
import dev.tarn.engine.catalog.SchemaName;
import dev.tarn.engine.catalog.Transaction;
import dev.tarn.engine.settings.MemorySettings;
import dev.tarn.engine.settings.Setting;
import dev.tarn.engine.settings.Settings;
import dev.tarn.planner.parser.Parser;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A session's settings, temporary tables and transactions, and the statements that it is running.
 */
final class TarnSession implements Session {
  final TarnEngine engine;
  final OpenResources<StatementRun> runs =
      new OpenResources<>("session", StatementRun::stop, StatementRun::close);
  private final Consumer<TarnSession> onClose;
  private final MemoryCatalog temporary;
  private volatile Settings settings;

  TarnSession(TarnEngine engine, Consumer<TarnSession> onClose) {
    this.engine = engine;
    this.onClose = onClose;
    settings = engine.defaults;
    temporary = new MemoryCatalog(SchemaName.TEMP, engine.pool);
  }

  @Override
  public Result execute(String sql, @Nullable Object... parameters) {
    List<Command> commands = parse(sql);
    if (commands.isEmpty()) {
      throw new TarnException(SqlState.SYNTAX_ERROR, "The text holds no statement");
    }
    commands.subList(0, commands.size() - 1).forEach(command -> command.execute().finish());
    return commands.getLast().execute(Arrays.<@Nullable Object>asList(parameters), Duration.ZERO);
  }

  @Override
  public List<Command> parse(String sql) {
    try (StatementRun run = newRun(null)) {
      return run.plan(() -> Parser.parseScript(sql)).stream()
          .<Command>map(statement -> new TarnCommand(this, statement))
          .toList();
    }
  }

  StatementRun newRun(@Nullable Command command) {
    engine.scheduler.lendCallersCore(); // An application's function or table may run a statement.
    return runs.add(new StatementRun(this, command));
  }

  /**
   * Lends a run the transaction that its statement is part of. Every statement commits by itself,
   * so that is a new one. The run gives it back with {@link #returnTransaction}.
   */
  Transaction borrowTransaction() {
    return new Transaction(
        engine.memory, temporary, engine.attachments, settings().get(Setting.TIME_ZONE));
  }

  void statementSucceeded(Transaction transaction) {
    transaction.commit();
  }

  /** Ends a statement's transaction, which is rolled back unless it has committed. */
  void returnTransaction(Transaction transaction) {
    transaction.close();
  }

  /**
   * Returns the current settings. The memory settings and the restrictions come from the engine,
   * whichever session set them.
   */
  Settings settings() {
    return engine.guard.overlay(MemorySettings.current(settings, engine.pool));
  }

  synchronized void use(SchemaName schema) {
    settings = settings.with(Setting.SCHEMA, schema);
  }

  /**
   * Changes a setting. A null value resets it, or resets all settings if the name is {@code all}.
   */
  synchronized void set(String name, @Nullable String value) {
    if (value == null && name.equals(Setting.ALL)) {
      Setting.list().stream()
          .filter(setting -> !RestrictionSettings.owns(setting))
          .forEach(setting -> set(setting.name(), null));
      return;
    }
    Setting<?> setting = Setting.named(name);
    Settings wanted =
        value == null
            ? settings().reset(setting, engine.defaults)
            : settings().with(Map.of(name, value));
    engine.guard.change(setting, wanted);
    if (setting == MemorySettings.TEMP_DIRECTORY && value != null) {
      engine.storage.restrictions().checkChange("move temp_directory");
      engine.storage.restrictions().checkRead(wanted.text(MemorySettings.TEMP_DIRECTORY));
    }
    settings = wanted;
    MemorySettings.apply(setting, settings, engine.pool);
  }

  @Override
  public void close() {
    runs.close();
    temporary.close();
    onClose.accept(this);
  }
}
