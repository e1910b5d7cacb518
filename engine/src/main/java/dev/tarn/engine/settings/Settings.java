package dev.tarn.engine.settings;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A value for every setting. It is immutable, so a query keeps the settings that it started with.
 */
public final class Settings {
  private final Map<String, Object> values;

  /** The names of the settings that the user has given a value. */
  private final Set<String> namesSet;

  private Settings(Map<String, Object> values, Set<String> namesSet) {
    this.values = values;
    this.namesSet = namesSet;
  }

  public static Settings defaults() {
    Map<String, Object> values = new HashMap<>();
    Setting.list().forEach(setting -> values.put(setting.name(), setting.initial().get()));
    return new Settings(values, Set.of());
  }

  @SuppressWarnings("unchecked") // Only a setting's own values are stored under its name.
  public <T> T get(Setting<T> setting) {
    return (T) Objects.requireNonNull(values.get(setting.name()));
  }

  /** Whether the user has chosen the value, with SET or when opening the engine. */
  public boolean isSet(Setting<?> setting) {
    return namesSet.contains(setting.name());
  }

  /** The value as SHOW prints it. */
  public <T> String text(Setting<T> setting) {
    return setting.printer().apply(get(setting));
  }

  public <T> Settings with(Setting<T> setting, T value) {
    Map<String, Object> changed = new HashMap<>(values);
    changed.put(setting.name(), value);
    return new Settings(changed, namesSet);
  }

  /** Returns a copy with some settings changed. The values are written as in SET. */
  public Settings with(Map<String, String> texts) {
    Map<String, Object> changed = new HashMap<>(values);
    Set<String> names = new HashSet<>(namesSet);
    texts.forEach(
        (name, text) -> {
          Setting<?> setting = Setting.named(name);
          changed.put(setting.name(), setting.parse(text));
          names.add(setting.name());
        });
    return new Settings(changed, names);
  }

  /** Returns a copy in which one setting has its value from {@code defaults}. */
  public <T> Settings reset(Setting<T> setting, Settings defaults) {
    Set<String> names = new HashSet<>(namesSet);
    if (defaults.isSet(setting)) {
      names.add(setting.name());
    } else {
      names.remove(setting.name());
    }
    return new Settings(with(setting, defaults.get(setting)).values, names);
  }
}
