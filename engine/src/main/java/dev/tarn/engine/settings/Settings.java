package dev.tarn.engine.settings;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** A value for every setting. It never changes, so a query keeps the one that it started with. */
public final class Settings {
  private final Map<String, Object> values;

  private Settings(Map<String, Object> values) {
    this.values = values;
  }

  public static Settings defaults() {
    Map<String, Object> values = new HashMap<>();
    Setting.list().forEach(setting -> values.put(setting.name(), setting.initial().get()));
    return new Settings(values);
  }

  @SuppressWarnings("unchecked") // Only a setting's own values are stored under its name.
  public <T> T get(Setting<T> setting) {
    return (T) Objects.requireNonNull(values.get(setting.name()));
  }

  /** The value as SHOW prints it. */
  public <T> String text(Setting<T> setting) {
    return setting.printer().apply(get(setting));
  }

  public <T> Settings with(Setting<T> setting, T value) {
    Map<String, Object> changed = new HashMap<>(values);
    changed.put(setting.name(), value);
    return new Settings(changed);
  }

  /** These settings, with some changed as by SET. */
  public Settings with(Map<String, String> texts) {
    Map<String, Object> changed = new HashMap<>(values);
    texts.forEach(
        (name, text) -> {
          Setting<?> setting = Setting.named(name);
          changed.put(setting.name(), setting.parse(text));
        });
    return new Settings(changed);
  }

  /** These settings, with one as it is in {@code defaults}. */
  public <T> Settings reset(Setting<T> setting, Settings defaults) {
    return with(setting, defaults.get(setting));
  }
}
