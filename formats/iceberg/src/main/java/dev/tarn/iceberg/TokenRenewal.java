package dev.tarn.iceberg;

import dev.tarn.runtime.JoinableThreadFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.auth.AuthConfig;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;
import org.jspecify.annotations.Nullable;

/**
 * OAuth2 for one REST catalog. It is public because the library makes it by its name.
 *
 * <p>With a client secret, a request that finds its token about to expire signs in again, which
 * every provider allows. A token that came without a secret can only be exchanged for a new one
 * while it is still valid, so that is done on a thread, which ends with the catalog. The library's
 * own manager needs token exchange in both cases, gives up for good after one outage, and leaves a
 * shutdown hook behind for each catalog.
 */
public final class TokenRenewal implements AuthManager {
  private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration LONGEST_MARGIN = Duration.ofMinutes(5);

  /** A session that can get another token after the catalog has refused one. */
  interface Renewable extends AuthSession {
    void discardToken();

    @Override
    default void close() {}
  }

  /** A token, the time from which a new one is wanted, and the time at which it stops working. */
  private record Token(String value, Instant due, Instant expiry) {}

  private final JoinableThreadFactory threads = new JoinableThreadFactory("tarn-tokens", 0);

  /**
   * Discards tasks after shutdown, so that a renewal which ends during close does not fail when it
   * schedules the next one.
   */
  private final ScheduledExecutorService executor =
      new ScheduledThreadPoolExecutor(1, threads, new ThreadPoolExecutor.DiscardPolicy());

  private final Lock signingIn = new ReentrantLock();
  private volatile @Nullable Token current;

  /** The library passes the catalog's name. */
  public TokenRenewal(String unused) {}

  /** The library finds a class only through its own loader. */
  static String authType() {
    return Objects.equals(TokenRenewal.class.getClassLoader(), AuthManager.class.getClassLoader())
        ? TokenRenewal.class.getName()
        : AuthProperties.AUTH_TYPE_OAUTH2;
  }

  /** The first request's client is closed right after it, so nothing is scheduled with that one. */
  @Override
  public AuthSession initSession(RESTClient client, Map<String, String> properties) {
    return session(client, AuthConfig.fromProperties(properties), null);
  }

  @Override
  public AuthSession catalogSession(RESTClient client, Map<String, String> properties) {
    return session(client, AuthConfig.fromProperties(properties), executor);
  }

  private AuthSession session(
      RESTClient client, AuthConfig config, @Nullable ScheduledExecutorService exchanges) {
    if (config.credential() != null) {
      return new ClientCredentials(client, config);
    }
    return config.token() == null
        ? AuthSession.EMPTY
        : OAuth2Util.AuthSession.fromAccessToken(
            client,
            exchanges,
            config.token(),
            config.expiresAtMillis(),
            new OAuth2Util.AuthSession(Map.of(), config));
  }

  @Override
  public AuthSession tableSession(
      TableIdentifier table, Map<String, String> config, AuthSession catalog) {
    String token = config.get(OAuth2Properties.TOKEN);
    return token == null ? catalog : new TableToken(token, catalog);
  }

  private static HTTPRequest withToken(HTTPRequest request, String token) {
    return ImmutableHTTPRequest.builder()
        .from(request)
        .headers(request.headers().putIfAbsent(HTTPHeaders.of(OAuth2Util.authHeaders(token))))
        .build();
  }

  @Override
  public void close() {
    executor.shutdownNow();
    threads.join(SHUTDOWN_TIMEOUT);
  }

  /** Signs in with the client's id and secret whenever a token is needed. */
  private final class ClientCredentials implements Renewable {
    private final RESTClient client;
    private final AuthConfig config;

    ClientCredentials(RESTClient client, AuthConfig config) {
      this.client = client;
      this.config = config;
    }

    @Override
    public HTTPRequest authenticate(HTTPRequest request) {
      signingIn.lock();
      try {
        return withToken(request, validToken().value());
      } finally {
        signingIn.unlock();
      }
    }

    private Token validToken() {
      Token known = current;
      if (known != null && Instant.now().isBefore(known.due())) {
        return known;
      }
      try {
        Token fresh = signIn();
        current = fresh;
        return fresh;
      } catch (RuntimeException failure) {
        if (known != null && Instant.now().isBefore(known.expiry())) {
          return known;
        }
        throw failure;
      }
    }

    private Token signIn() {
      Instant start = Instant.now();
      OAuthTokenResponse answer =
          OAuth2Util.fetchToken(
              client,
              Map.of(),
              config.credential(),
              config.scope(),
              config.oauth2ServerUri(),
              config.optionalOAuthParams());
      Long claimed = AuthConfig.builder().token(answer.token()).build().expiresAtMillis();
      Instant expiry =
          answer.expiresInSeconds() != null
              ? start.plusSeconds(answer.expiresInSeconds())
              : claimed != null ? Instant.ofEpochMilli(claimed) : Instant.MAX;
      Duration margin =
          Collections.min(List.of(Duration.between(start, expiry).dividedBy(2), LONGEST_MARGIN));
      return new Token(answer.token(), expiry.minus(margin), expiry);
    }

    @Override
    public void discardToken() {
      current = null;
    }
  }

  /** The token that came with a table. If a statement outlasts it, the catalog's own takes over. */
  private static final class TableToken implements Renewable {
    private final String token;
    private final AuthSession catalog;
    private volatile boolean refused;

    TableToken(String token, AuthSession catalog) {
      this.token = token;
      this.catalog = catalog;
    }

    @Override
    public HTTPRequest authenticate(HTTPRequest request) {
      return refused ? catalog.authenticate(request) : withToken(request, token);
    }

    @Override
    public void discardToken() {
      if (refused && catalog instanceof Renewable renewable) {
        renewable.discardToken();
      }
      refused = true;
    }
  }
}
