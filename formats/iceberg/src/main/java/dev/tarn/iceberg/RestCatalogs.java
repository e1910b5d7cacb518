package dev.tarn.iceberg;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.storage.Urls;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.jspecify.annotations.Nullable;

/** Turns the options of ATTACH into Iceberg's REST client. */
final class RestCatalogs {
  private static final String ENDPOINT = "endpoint";
  private static final String AUTHORIZATION = "authorization_type";
  private static final String CLIENT_ID = "client_id";
  private static final String CLIENT_SECRET = "client_secret";
  private static final String VENDED = "vended_credentials";
  private static final String TIMEOUT = "timeout";
  private static final String HEADER = "header.";

  /** The options that are one of the client's properties under another name. */
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "warehouse",
          "warehouse",
          "token",
          "token",
          "oauth2_server_uri",
          "oauth2-server-uri",
          "oauth2_scope",
          "scope",
          "region",
          "rest.signing-region",
          "signing_name",
          "rest.signing-name",
          "access_key_id",
          "rest.access-key-id",
          "secret_access_key",
          "rest.secret-access-key",
          "session_token",
          "rest.session-token");

  private RestCatalogs() {}

  static RESTCatalog connect(
      String name, String source, Map<String, String> options, CatalogCalls calls) {
    Map<String, String> properties = properties(source, options);
    Duration timeout = timeout(options);
    RESTCatalog catalog =
        new RESTCatalog(config -> CatalogClient.open(config, timeout, calls.secrets())) {
          /*
           * A server may name a FileIO class, and none but Tarn's storage is to reach the files.
           */
          @Override
          protected RESTSessionCatalog newSessionCatalog(
              Function<Map<String, String>, RESTClient> clients) {
            return new RESTSessionCatalog(clients, (_, config) -> new Grant(config));
          }
        };
    try {
      return calls.make(
          "sign in",
          () -> {
            catalog.initialize(name, properties);
            return catalog;
          });
    } catch (TarnException failure) {
      IcebergCatalog.closeQuietly(catalog);
      throw failure;
    }
  }

  private static Map<String, String> properties(String source, Map<String, String> options) {
    Map<String, String> rest = new HashMap<>(options);
    Map<String, String> properties = new HashMap<>();
    // DuckDB names the warehouse first, and the URL as an option.
    String endpoint = rest.remove(ENDPOINT);
    String url = endpoint != null ? endpoint : source;
    if (endpoint != null && !source.isEmpty()) {
      properties.put("warehouse", source);
    }
    if (!Urls.isWeb(url) || !Urls.shown(url).equals(url)) {
      throw invalid("needs the https:// URL of a REST catalog, without credentials in it");
    }
    properties.put("uri", url);
    String secret = rest.remove(CLIENT_SECRET);
    String id = rest.remove(CLIENT_ID);
    if (secret != null) {
      properties.put("credential", id == null ? secret : id + ":" + secret);
      properties.put(OAuth2Properties.TOKEN_EXCHANGE_ENABLED, "false");
    } else if (id != null) {
      throw invalid("needs " + CLIENT_SECRET + " with " + CLIENT_ID);
    }
    String type =
        authorization(
            rest.remove(AUTHORIZATION),
            secret != null || rest.containsKey("token"),
            rest.containsKey("signing_name") || rest.containsKey("access_key_id"));
    properties.put(
        AuthProperties.AUTH_TYPE, type.equals("oauth2") ? TokenRenewal.authType() : type);
    properties.put(AuthProperties.SIGV4_DELEGATE_AUTH_TYPE, TokenRenewal.authType());
    if (choice(VENDED, rest.remove(VENDED), "true", "false").equals("true")) {
      properties.put(HEADER + "X-Iceberg-Access-Delegation", "vended-credentials");
    }
    rest.remove(TIMEOUT);
    properties.put(RESTCatalogProperties.METRICS_REPORTING_ENABLED, "false");
    rest.forEach((option, value) -> properties.put(property(option), value));
    return properties;
  }

  private static Duration timeout(Map<String, String> options) {
    String seconds = options.getOrDefault(TIMEOUT, "30");
    if (!seconds.matches("[1-9]\\d{0,3}")) {
      throw invalid("needs a whole number of seconds for " + TIMEOUT);
    }
    return Duration.ofSeconds(Integer.parseInt(seconds));
  }

  private static String property(String option) {
    String property = option.startsWith(HEADER) ? option : PROPERTIES.get(option);
    if (property == null) {
      Set<String> known = new TreeSet<>(PROPERTIES.keySet());
      known.addAll(
          List.of(
              ENDPOINT, AUTHORIZATION, CLIENT_ID, CLIENT_SECRET, VENDED, TIMEOUT, "'header.NAME'"));
      throw invalid(
          "has no option %s. It has: %s"
              .formatted(
                  option.matches("[a-z0-9_]{1,20}") ? option : "of that name",
                  String.join(", ", known)));
    }
    return property;
  }

  private static String authorization(@Nullable String given, boolean bearer, boolean signed) {
    String type =
        given != null
            ? choice(AUTHORIZATION, given, "none", "oauth2", "sigv4")
            : signed ? "sigv4" : bearer ? "oauth2" : "none";
    if (type.equals("sigv4")
        && RestCatalogs.class.getResource("/software/amazon/awssdk/auth/signer/Aws4Signer.class")
            == null) {
      throw new TarnException(
          SqlState.NOT_SUPPORTED, "SigV4 needs the artifact dev.tarn:tarn-s3 on the class path");
    }
    return type;
  }

  /** Checks that an option is one of the allowed words. The first word is the default. */
  private static String choice(String option, @Nullable String given, String... words) {
    return Stream.of(words)
        .filter(word -> given == null || word.equalsIgnoreCase(given))
        .findFirst()
        .orElseThrow(() -> invalid("needs one of " + String.join(", ", words) + " for " + option));
  }

  private static TarnException invalid(String problem) {
    return new TarnException(SqlState.INVALID_PARAMETER_VALUE, "TYPE iceberg " + problem);
  }

  /**
   * Stands in for a table's FileIO, and only keeps what the server said about reaching its files.
   */
  @SuppressWarnings("serial") // It never leaves this JVM.
  private static final class Grant implements FileIO, SupportsStorageCredentials {
    private final Map<String, String> properties;
    private volatile List<StorageCredential> credentials = List.of();

    Grant(Map<String, String> properties) {
      this.properties = properties;
    }

    @Override
    public Map<String, String> properties() {
      return properties;
    }

    @Override
    public void setCredentials(List<StorageCredential> granted) {
      credentials = List.copyOf(granted);
    }

    @Override
    public List<StorageCredential> credentials() {
      return credentials;
    }

    @Override
    public InputFile newInputFile(String path) {
      throw new UnsupportedOperationException();
    }

    @Override
    public OutputFile newOutputFile(String path) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void deleteFile(String path) {
      throw new UnsupportedOperationException();
    }
  }
}
