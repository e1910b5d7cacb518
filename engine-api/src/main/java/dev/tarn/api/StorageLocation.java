package dev.tarn.api;

import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The endpoint and the credentials for all URLs below a prefix, as {@code CREATE STORAGE LOCATION}
 * defines them.
 *
 * @param options by their names in SQL, such as {@code endpoint} and {@code region}
 * @param credentials gives the secret options, such as {@code access_key_id}. It is asked before
 *     every request, from any thread, so it should keep its answer until that is about to expire.
 */
public record StorageLocation(
    String name,
    String url,
    Map<String, String> options,
    @Nullable Supplier<Map<String, String>> credentials) {
  public StorageLocation {
    options = Map.copyOf(options);
  }

  /**
   * Creates a location whose credentials are among its options. If they are not, the cloud's SDK
   * looks for them in its usual places.
   */
  public StorageLocation(String name, String url, Map<String, String> options) {
    this(name, url, options, null);
  }

  /** Returns only the name, because the options may hold secrets. */
  @Override
  public String toString() {
    return "STORAGE LOCATION " + name;
  }
}
