package dev.tarn.iceberg;

import dev.tarn.storage.remote.RetryAfter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.BasicHeader;
import org.apache.hc.core5.util.Timeout;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.IcebergBuild;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.BaseHTTPClient;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.HTTPRequest.HTTPMethod;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.jspecify.annotations.Nullable;

/**
 * Sends the requests of Iceberg's REST catalog. It replaces the library's client, which ignores the
 * JVM's proxy, waits as long as any Retry-After says, and drops the fields of an answer that the
 * library does not know.
 */
final class CatalogClient extends BaseHTTPClient {
  static final String FORM = "application/x-www-form-urlencoded";

  private static final int MOST_CONNECTIONS = 100;
  private static final int MOST_ATTEMPTS = 6;
  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final Set<Integer> PASSING_STATUSES = Set.of(408, 429, 500, 502, 503, 504);

  /** The protocol has a status of its own for a token that has expired. */
  private static final Set<Integer> STALE_TOKEN_STATUSES = Set.of(401, 419);

  private static final Pattern TABLE_PATH = Pattern.compile(".*/namespaces/[^/]+/tables/[^/]+");

  /** What a client shares with those that {@link #withAuthSession} derives from it. */
  private record Server(
      URI uri, Map<String, String> headers, CloseableHttpClient http, CatalogSecrets secrets) {}

  private final Server server;
  private final AuthSession session;
  private final boolean ownsConnections;

  private CatalogClient(Server server, AuthSession session, boolean ownsConnections) {
    this.server = server;
    this.session = session;
    this.ownsConnections = ownsConnections;
  }

  /** A client for the catalog that some properties describe. It uses the JVM's proxy and TLS. */
  static RESTClient open(Map<String, String> properties, Duration timeout, CatalogSecrets secrets) {
    properties.forEach(secrets::remember);
    URI uri = URI.create(properties.getOrDefault(CatalogProperties.URI, ""));
    CloseableHttpClient http =
        HttpClients.custom()
            .useSystemProperties()
            .disableAutomaticRetries()
            .setRedirectStrategy(new CatalogRedirects())
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .useSystemProperties()
                    .setMaxConnTotal(MOST_CONNECTIONS)
                    .setMaxConnPerRoute(MOST_CONNECTIONS)
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setConnectTimeout(Timeout.of(timeout))
                            .setSocketTimeout(Timeout.of(timeout))
                            .build())
                    .build())
            .build();
    return new CatalogClient(
        new Server(uri, RESTUtil.configHeaders(properties), http, secrets),
        AuthSession.EMPTY,
        true);
  }

  @Override
  public RESTClient withAuthSession(AuthSession other) {
    return new CatalogClient(server, other, false);
  }

  @Override
  protected HTTPRequest buildRequest(
      HTTPMethod method,
      String path,
      @Nullable Map<String, String> parameters,
      @Nullable Map<String, String> headers,
      @Nullable Object body) {
    Map<String, String> query = new HashMap<>(parameters == null ? Map.of() : parameters);
    if (method == HTTPMethod.DELETE && TABLE_PATH.matcher(path).matches()) {
      // The protocol's default is false, but Lakekeeper deletes the files unless it is told so.
      query.putIfAbsent("purgeRequested", "false");
    }
    Map<String, String> usual =
        Map.of(
            "Accept",
            "application/json",
            "Content-Type",
            body instanceof Map ? FORM : "application/json",
            "X-Client-Version",
            IcebergBuild.fullVersion());
    return ImmutableHTTPRequest.builder()
        .baseUri(server.uri())
        .method(method)
        .path(path)
        .queryParameters(query)
        .headers(
            HTTPHeaders.of(headers == null ? Map.of() : headers)
                .putIfAbsent(HTTPHeaders.of(usual))
                .putIfAbsent(HTTPHeaders.of(server.headers())))
        .body(body)
        .build();
  }

  @Override
  protected <T extends RESTResponse> @Nullable T execute(
      HTTPRequest request,
      @Nullable Class<T> type,
      Consumer<ErrorResponse> errors,
      Consumer<Map<String, String>> headers) {
    CatalogResponse answer = sendWithRetries(request);
    headers.accept(answer.headers());
    if (!answer.isSuccess()) {
      ErrorResponse error = answer.error(server.secrets());
      errors.accept(error);
      throw new RESTException("HTTP %d: %s", error.code(), error.message());
    }
    return type == null ? null : answer.read(type, server.secrets());
  }

  private CatalogResponse sendWithRetries(HTTPRequest request) {
    Duration demanded = Duration.ZERO;
    boolean renewed = false;
    ChangeRequests sent = changesNothing(request) ? new ChangeRequests() : ChangeRequests.current();
    sent.begin();
    for (int attempt = 1; ; attempt++) {
      // Each attempt is signed anew, since a token or a signature may expire during a pause.
      HTTPRequest signed = session.authenticate(request);
      Duration wait = Duration.ZERO;
      try {
        sent.sending();
        CatalogResponse answer = send(signed);
        sent.answered(answer.status());
        if (STALE_TOKEN_STATUSES.contains(answer.status())
            && !renewed
            && session instanceof TokenRenewal.Renewable renewable) {
          renewable.discardToken();
          renewed = true;
          continue;
        }
        wait = RetryAfter.of(answer.headers()::get);
        demanded = demanded.plus(wait);
        if (attempt >= MOST_ATTEMPTS
            || !mayRepeat(request, answer)
            || demanded.compareTo(RetryAfter.LIMIT) > 0) {
          return answer;
        }
      } catch (IOException failure) {
        sent.failed(failure);
        if (attempt >= MOST_ATTEMPTS || !changesNothing(request) || isUnreachable(failure)) {
          throw networkFailure(failure);
        }
      }
      pause(attempt, wait);
    }
  }

  private CatalogResponse send(HTTPRequest request) throws IOException {
    ClassicHttpRequest message =
        new BasicClassicHttpRequest(request.method().name(), request.requestUri());
    for (HTTPHeaders.HTTPHeader header : request.headers().entries()) {
      server.secrets().remember(header.name(), header.value());
      // Any header that the user has configured may hold a key, which no redirect may pass on.
      boolean sensitive =
          server.headers().containsKey(header.name())
              && !header.name().equals("X-Iceberg-Access-Delegation");
      message.addHeader(new BasicHeader(header.name(), header.value(), sensitive));
    }
    String body = request.encodedBody();
    if (body != null) {
      message.setEntity(new ByteArrayEntity(body.getBytes(StandardCharsets.UTF_8), null));
    }
    return server.http().execute(message, answer -> CatalogResponse.of(answer, request.mapper()));
  }

  /** The only form that is posted asks for a token. */
  private static boolean changesNothing(HTTPRequest request) {
    return request.method() == HTTPMethod.GET
        || request.method() == HTTPMethod.HEAD
        || request.body() instanceof Map;
  }

  /** The protocol lets a change be repeated only after 429, and after 503 with Retry-After. */
  private static boolean mayRepeat(HTTPRequest request, CatalogResponse answer) {
    if (changesNothing(request)) {
      return PASSING_STATUSES.contains(answer.status());
    }
    return answer.status() == HttpStatus.SC_TOO_MANY_REQUESTS
        || (answer.status() == HttpStatus.SC_SERVICE_UNAVAILABLE
            && answer.headers().containsKey("Retry-After"));
  }

  private static boolean isUnreachable(IOException failure) {
    return failure instanceof InterruptedIOException
        || failure instanceof UnknownHostException
        || failure instanceof ConnectException
        || failure instanceof NoRouteToHostException
        || failure instanceof SSLException;
  }

  /** An error about a malformed answer may quote that answer, so it is not kept as the cause. */
  private RESTException networkFailure(IOException failure) {
    String message = server.secrets().hide(failure.toString());
    return isUnreachable(failure) || failure instanceof SocketException
        ? new RESTException(failure, "%s", message)
        : new RESTException("%s", message);
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }

  private static void pause(int attempt, Duration demanded) {
    long longest = FIRST_PAUSE_MILLIS << attempt;
    Duration usual = Duration.ofMillis(ThreadLocalRandom.current().nextLong(longest / 2, longest));
    try {
      Thread.sleep(longer(usual, demanded));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new RESTException(new InterruptedIOException(), "The request was interrupted");
    }
  }

  @Override
  public void close() throws IOException {
    if (ownsConnections) {
      server.http().close();
    }
  }
}
