package dev.tarn.api;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/**
 * Collects what an engine starts with. {@link Engine#builder()} makes one.
 *
 * {@snippet :
 * Engine engine = Engine.builder()
 *     .memoryLimit("2GB")
 *     .script("CREATE VIEW orders AS FROM 'lake/orders'")
 *     .open();
 * }
 */
public final class EngineBuilder {
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final List<String> scripts = new ArrayList<>();

  EngineBuilder() {}

  /**
   * Gives any setting its first value, named and written as in SET. {@code SHOW ALL} lists them.
   */
  public EngineBuilder setting(String name, String value) {
    settings.put(name, value);
    return this;
  }

  /** The most threads that one query uses. By default there is one for each core. */
  public EngineBuilder threads(int count) {
    return setting("threads", Integer.toString(count));
  }

  /** The most memory outside the Java heap that the whole engine holds, such as {@code "2GB"}. */
  public EngineBuilder memoryLimit(String size) {
    return setting("memory_limit", size);
  }

  /**
   * The folder to which queries spill what does not fit. By default it is {@code java.io.tmpdir}.
   */
  public EngineBuilder tempDirectory(Path folder) {
    return setting("temp_directory", folder.toString());
  }

  /** The zone in which sessions read and write a TIMESTAMPTZ. By default it is UTC. */
  public EngineBuilder timeZone(ZoneId zone) {
    return setting("timezone", zone.getId());
  }

  /** Confines every statement to these folders and URL prefixes. */
  public EngineBuilder allowedLocations(List<String> locations) {
    return setting(
        "allowed_locations",
        locations.stream()
            .map(location -> '"' + location.replace("\"", "\"\"") + '"')
            .collect(Collectors.joining(",")));
  }

  /** Refuses every change to files and attached catalogs. */
  public EngineBuilder readOnly() {
    return setting("read_only", "on");
  }

  /**
   * Refuses SET, ATTACH, DETACH and changes to storage locations, except in the start-up scripts.
   */
  public EngineBuilder lockSettings() {
    return setting("lock_settings", "on");
  }

  /** Adds statements that run once, as the engine opens. What they SET, all sessions start with. */
  public EngineBuilder script(String sql) {
    scripts.add(sql);
    return this;
  }

  /** Opens an engine, which the caller closes. If a script fails, so does this. */
  public Engine open() {
    return ServiceLoader.load(Provider.class, Engine.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new TarnException(
                    SqlState.NOT_SUPPORTED, "An engine needs dev.tarn:tarn on the class path"))
        .open(new LinkedHashMap<>(settings), List.copyOf(scripts));
  }

  /** How this module finds the implementation. Applications do not use it. */
  public interface Provider {
    /** Opens an engine with these settings, and runs the scripts in order. */
    Engine open(Map<String, String> settings, List<String> scripts);
  }
}
