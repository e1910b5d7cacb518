package dev.tarn.storage.azure;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.policy.HttpLogDetailLevel;
import com.azure.core.http.policy.HttpLogOptions;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import dev.tarn.storage.LocationOptions;
import java.net.URI;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Provides the client for a URL's container, with the storage location's current credentials. */
final class Containers {
  private static final String ACCOUNT = "account_name";
  private static final String KEY = "account_key";
  private static final String SAS = "sas_token";
  private static final String TOKEN = "token";

  private final LocationOptions options;
  private final @Nullable URI endpoint;
  private final HttpClientHandle transport = new HttpClientHandle();
  private final HttpClient http;
  private final Map<String, BlobContainerClient> byAuthority = new HashMap<>();
  private Map<String, String> credentials = Map.of();

  Containers(LocationOptions options) {
    options.declare(List.of("endpoint", ACCOUNT), List.of(KEY, SAS, TOKEN));
    this.options = options;
    endpoint = options.endpoint();
    if (!options.refreshes()) {
      check(options.credentials());
    }
    Duration timeout = options.timeout();
    http =
        new JdkHttpClientBuilder(transport.builder())
            .connectionTimeout(timeout)
            .responseTimeout(timeout)
            .readTimeout(timeout)
            // The response timeout already covers uploads. A write timeout would start Reactor's
            // threads.
            .writeTimeout(Duration.ZERO)
            .build();
  }

  void close() {
    transport.close();
  }

  /** Takes {@code container} or {@code container@account.dfs.core.windows.net}. */
  BlobContainerClient of(String authority) {
    Map<String, String> now = options.credentials();
    synchronized (this) {
      if (!now.equals(credentials)) {
        check(now);
        credentials = now;
        byAuthority.clear();
      }
      return byAuthority.computeIfAbsent(authority, this::build);
    }
  }

  private void check(Map<String, String> given) {
    if (given.size() > 1) {
      throw options.invalid("takes only one of %s, %s and %s".formatted(KEY, SAS, TOKEN));
    }
    try {
      Objects.requireNonNull(Base64.getDecoder().decode(given.getOrDefault(KEY, "")));
    } catch (IllegalArgumentException _) {
      throw options.invalid("needs Base64 for " + KEY);
    }
  }

  /**
   * The account at a URL's host. If the URL has no host, the storage location must name the
   * account.
   */
  private Account account(@Nullable String host) {
    String named =
        options.text(ACCOUNT) != null
            ? options.text(ACCOUNT)
            : System.getenv("AZURE_STORAGE_ACCOUNT");
    return Optional.ofNullable(host)
        .or(() -> Optional.ofNullable(named).map(name -> name + ".blob.core.windows.net"))
        .flatMap(Account::at)
        .orElseThrow(
            () ->
                options.invalid(
                    "needs URLs such as abfss://container@account.dfs.core.windows.net/, or az://container/ and the option "
                        + ACCOUNT));
  }

  private BlobContainerClient build(String authority) {
    String[] parts = authority.split("@", 2);
    Account account = account(parts.length > 1 ? parts[1] : null);
    BlobContainerClientBuilder builder =
        new BlobContainerClientBuilder()
            .endpoint(endpoint != null ? endpoint.toString() : "https://" + account.blobHost())
            .containerName(parts[0])
            .httpClient(http)
            .httpLogOptions(new HttpLogOptions().setLogLevel(HttpLogDetailLevel.NONE))
            .retryOptions(
                new RequestRetryOptions(
                    RetryPolicyType.FIXED, 1, (Duration) null, null, null, null));
    if (credentials.containsKey(KEY)) {
      builder.credential(new StorageSharedKeyCredential(account.name(), credentials.get(KEY)));
    } else if (credentials.containsKey(SAS)) {
      builder.sasToken(options.forHeader(SAS, credentials.get(SAS)).replaceFirst("^\\?", ""));
    } else if (credentials.containsKey(TOKEN)) {
      AccessToken token =
          new AccessToken(
              options.forHeader(TOKEN, credentials.get(TOKEN)),
              OffsetDateTime.now(ZoneOffset.UTC).plusYears(1));
      builder.credential((TokenCredential) _ -> Mono.just(token));
    } else if (options.hasCredentials()) {
      throw options.invalid("needs one of %s, %s and %s".formatted(KEY, SAS, TOKEN));
    } else if (!options.isAnonymous()) {
      builder.credential(new DefaultAzureCredentialBuilder().httpClient(http).build());
    }
    try {
      return builder.buildClient();
    } catch (IllegalArgumentException _) {
      throw options.invalid("needs an https endpoint for a token, or else " + KEY + " or " + SAS);
    }
  }
}
