package dev.tarn.storage.gcs;

import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpRequestInitializer;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.auth.Retryable;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import dev.tarn.api.SqlState;
import dev.tarn.storage.LocationOptions;
import dev.tarn.storage.remote.ObjectClient;
import dev.tarn.storage.remote.RejectedRequestException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a Google Cloud Storage client from a location's options. */
public final class GcsProvider implements ObjectClient.Provider {
  private static final String TOKEN = "token";
  private static final String KEY = "service_account_key";
  private static final String SCOPE = "https://www.googleapis.com/auth/devstorage.read_write";

  @Override
  public List<String> schemes() {
    return List.of("gs");
  }

  @Override
  public ObjectClient open(LocationOptions options) {
    options.declare(List.of("endpoint"), List.of(TOKEN, KEY));
    Storage.Builder builder =
        new Storage.Builder(
                new NetHttpTransport(), GsonFactory.getDefaultInstance(), new Signer(options))
            .setApplicationName("Tarn");
    URI endpoint = options.endpoint();
    if (endpoint != null) {
      builder.setRootUrl(endpoint + "/");
    }
    return new GcsObjects(builder.build());
  }

  /** Sets each request up, with the location's credentials as they are now. */
  private static final class Signer implements HttpRequestInitializer {
    private final LocationOptions options;
    private final int timeoutMillis;
    private @Nullable String key;
    private @Nullable GoogleCredentials account;

    Signer(LocationOptions options) {
      this.options = options;
      timeoutMillis = (int) options.timeout().toMillis();
    }

    @Override
    public void initialize(HttpRequest request) throws IOException {
      request
          .setConnectTimeout(timeoutMillis)
          .setReadTimeout(timeoutMillis)
          .setNumberOfRetries(0)
          .setFollowRedirects(false)
          .setLoggingEnabled(false);
      if (options.isAnonymous()) {
        return;
      }
      Map<String, String> given = options.credentials();
      String token = given.get(TOKEN);
      if (options.hasCredentials() && given.size() != 1) {
        throw options.invalid("needs either " + TOKEN + " or " + KEY);
      } else if (token != null) {
        request.getHeaders().setAuthorization("Bearer " + options.forHeader(TOKEN, token));
        return;
      }
      try {
        account(given.get(KEY))
            .getRequestMetadata(request.getUrl().toURI())
            .forEach((name, values) -> request.getHeaders().put(name, new ArrayList<>(values)));
      } catch (IOException failure) {
        throw failure instanceof Retryable retryable && !retryable.isRetryable()
            ? new RejectedRequestException(SqlState.ACCESS_DENIED, "Google refuses the credentials")
            : failure;
      }
    }

    /**
     * The credentials of a service account key, or the application default credentials if the key
     * is null.
     */
    private synchronized GoogleCredentials account(@Nullable String wanted)
        throws RejectedRequestException {
      if (account == null || !Objects.equals(key, wanted)) {
        try {
          account =
              wanted == null
                  ? GoogleCredentials.getApplicationDefault().createScoped(SCOPE)
                  : ServiceAccountCredentials.fromStream(
                          new ByteArrayInputStream(wanted.getBytes(StandardCharsets.UTF_8)))
                      .createWithUseJwtAccessWithScope(true)
                      .createScoped(SCOPE);
        } catch (IOException | IllegalArgumentException _) {
          if (wanted == null) {
            throw RejectedRequestException.noCredentials();
          }
          throw options.invalid("needs the JSON text of a service account's key for " + KEY);
        }
        key = wanted;
      }
      return account;
    }
  }
}
