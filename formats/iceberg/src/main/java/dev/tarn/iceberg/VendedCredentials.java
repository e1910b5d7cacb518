package dev.tarn.iceberg;

import dev.tarn.storage.Locations;
import dev.tarn.storage.Urls;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.jspecify.annotations.Nullable;

/**
 * What a catalog grants for the URLs below a prefix, as the options of a storage location.
 *
 * @param options all but the credentials
 */
record VendedCredentials(
    String prefix, Map<String, String> options, Map<String, String> credentials, Instant expiry) {
  /**
   * The names of a store's properties in Iceberg, by the names of Tarn's options. In Azure's, a
   * final dot stands before the account.
   */
  private record Names(
      Map<String, List<String>> options, Map<String, List<String>> credentials, String expiry) {}

  private static final String SSE_TYPE = "sse_type";
  private static final String SSE_KEY = "sse_key";
  private static final List<String> GCS_KEYS = List.of("gcs.encryption-key", "gcs.kms-key-name");

  private static final Names S3 =
      new Names(
          Map.of(
              "endpoint",
              List.of("s3.endpoint"),
              "region",
              List.of("s3.region", "client.region"),
              "path_style",
              List.of("s3.path-style-access")),
          Map.of(
              "access_key_id",
              List.of("s3.access-key-id"),
              "secret_access_key",
              List.of("s3.secret-access-key"),
              "session_token",
              List.of("s3.session-token")),
          "s3.session-token-expires-at-ms");
  private static final Names GCS =
      new Names(
          Map.of("endpoint", List.of("gcs.service.host")),
          Map.of("token", List.of("gcs.oauth2.token")),
          "gcs.oauth2.token-expires-at");
  private static final Names AZURE =
      new Names(
          Map.of("endpoint", List.of("adls.connection-string.")),
          Map.of(
              "sas_token",
              List.of("adls.sas-token."),
              "token",
              List.of("adls.token"),
              "account_key",
              List.of("adls.auth.shared-key.account.key")),
          "adls.sas-token-expires-at-ms.");
  private static final Map<String, Names> BY_SCHEME = Map.of("s3", S3, "gs", GCS, "abfss", AZURE);

  /**
   * The credentials that came with a table. Settings without credentials are ignored, so that a
   * catalog cannot redirect the engine's own credentials to another endpoint.
   */
  static List<VendedCredentials> of(FileIO io, String table, Locations configured) {
    List<VendedCredentials> grants = new ArrayList<>();
    configs(io, table)
        .forEach(
            (prefix, config) -> {
              Names names = BY_SCHEME.get(Urls.scheme(prefix));
              String url = Urls.contains(prefix, table) ? table : prefix;
              if (names != null && !pick(names.credentials(), config, url).isEmpty()) {
                Map<String, String> options = pick(names.options(), config, url);
                // The application's own options take precedence, since it knows how this machine
                // reaches the store.
                options.putAll(configured.plainOptions(url));
                Map<String, String> encryption = encryption(config, url);
                if (!encryption.isEmpty()) {
                  options.remove(SSE_KEY);
                  options.putAll(encryption);
                }
                String expiry = Objects.toString(value(names.expiry(), config, url), "");
                grants.add(
                    new VendedCredentials(
                        prefix,
                        options,
                        pick(names.credentials(), config, url),
                        expiry.matches("\\d{1,15}")
                            ? Instant.ofEpochMilli(Long.parseLong(expiry))
                            : Instant.MAX));
              }
            });
    return grants;
  }

  /** The properties that came with a table, for each prefix of URLs. */
  private static Map<String, Map<String, String>> configs(FileIO io, String table) {
    Map<String, String> common = properties(io);
    Map<String, Map<String, String>> byPrefix = new TreeMap<>();
    for (StorageCredential granted :
        io instanceof SupportsStorageCredentials holder
            ? holder.credentials()
            : List.<StorageCredential>of()) {
      Map<String, String> config = new HashMap<>(common);
      config.putAll(granted.config());
      byPrefix.put(
          granted.prefix().contains("://")
              ? granted.prefix()
              : granted.prefix().replaceFirst("[:/]+$", "") + "://",
          config);
    }
    if (Urls.isRemote(table)
        && byPrefix.keySet().stream().noneMatch(prefix -> Urls.contains(prefix, table))) {
      byPrefix.put(Urls.scheme(table) + "://" + Urls.authority(table), common);
    }
    return byPrefix;
  }

  /** The options for S3's encryption that a catalog asks for at a URL, if any. */
  private static Map<String, String> encryption(Map<String, String> config, String url) {
    String type = config.getOrDefault("s3.sse.type", "none").toLowerCase(Locale.ROOT);
    if (type.equals("none") || !Urls.scheme(url).equals("s3")) {
      return Map.of();
    }
    String key = config.get("s3.sse.key");
    return key == null || type.equals("s3")
        ? Map.of(SSE_TYPE, type)
        : Map.of(SSE_TYPE, type, SSE_KEY, key);
  }

  /**
   * Why a table's new files would not be encrypted as its catalog asks, or null if they would.
   * Without vended credentials they go through a storage location, which must then ask the same.
   */
  static @Nullable String unmetEncryption(FileIO io, String table, Locations configured) {
    for (Map.Entry<String, Map<String, String>> entry : configs(io, table).entrySet()) {
      String url = Urls.contains(entry.getKey(), table) ? table : entry.getKey();
      Map<String, String> config = entry.getValue();
      if (Urls.scheme(url).equals("gs") && GCS_KEYS.stream().anyMatch(config::containsKey)) {
        return "its catalog names a key to encrypt its files with, which is not supported for gs://";
      }
      if (pick(S3.credentials(), config, url).isEmpty()
          && !configured
              .plainOptions(url)
              .entrySet()
              .containsAll(encryption(config, url).entrySet())) {
        return "its catalog asks for encryption with s3.sse.type, and vends no credentials. Give the same %s and %s in a storage location for the table"
            .formatted(SSE_TYPE, SSE_KEY);
      }
    }
    return null;
  }

  /** The properties that came with a table. */
  static Map<String, String> properties(FileIO io) {
    try {
      return io.properties();
    } catch (UnsupportedOperationException _) {
      return Map.of();
    }
  }

  private static Map<String, String> pick(
      Map<String, List<String>> names, Map<String, String> config, String url) {
    Map<String, String> picked = new HashMap<>();
    names.forEach(
        (option, properties) ->
            properties.stream()
                .map(property -> value(property, config, url))
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(value -> picked.put(option, value)));
    return picked;
  }

  /** Catalogs write an Azure account as its host or as its bare name. */
  private static @Nullable String value(String property, Map<String, String> config, String url) {
    if (!property.endsWith(".")) {
      return config.get(property);
    }
    String host = Urls.authority(url).replaceFirst(".*@", "");
    return config.getOrDefault(
        property + host, config.get(property + host.replaceFirst("\\..*", "")));
  }

  @Override
  public String toString() {
    return prefix;
  }
}
