package dev.tarn.storage.remote;

import dev.tarn.api.SqlState;
import dev.tarn.storage.LocationOptions;
import dev.tarn.storage.Restrictions;
import dev.tarn.storage.Urls;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends ranged GET requests with {@link HttpURLConnection}. Unlike the JDK's HttpClient, it can
 * time out while reading a body.
 */
final class WebClient implements ObjectClient {
  private static final String TOKEN = "bearer_token";
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final int MOST_REDIRECTS = 5;
  private static final int BUFFER_BYTES = 16 << 10;

  /**
   * If a server does not support ranges, every read starts at the first byte. That is allowed only
   * up to this file size.
   */
  private static final long LARGEST_WITHOUT_RANGES = 16 << 20;

  private final LocationOptions options;
  private final Restrictions restrictions;
  private final int timeoutMillis;

  WebClient(LocationOptions options, Restrictions restrictions) {
    options.declare(List.of(), List.of(TOKEN));
    this.options = options;
    this.restrictions = restrictions;
    timeoutMillis = (int) options.timeout().toMillis();
  }

  /** Asks for one byte, because a URL that is signed for GET refuses HEAD. */
  @Override
  public ObjectInfo head(ObjectName key) throws IOException {
    HttpURLConnection answer;
    try {
      answer = request(key.url(), ObjectClient.range(0, 1));
    } catch (RejectedRequestException refusal) {
      if (refusal.status() == 416) {
        return new ObjectInfo(key.name(), 0, Instant.EPOCH, "", "");
      }
      throw refusal;
    }
    Source source = read(answer, 0, 1, OutputStream.nullOutputStream());
    // If the server reports no version, the file counts as just modified, so that nothing of it is
    // cached.
    Instant modified =
        source.version().isEmpty() ? Instant.now() : Instant.ofEpochMilli(answer.getLastModified());
    return new ObjectInfo(key.name(), source.size(), modified, source.version(), "");
  }

  @Override
  public Source get(ObjectName key, long offset, long length, OutputStream target)
      throws IOException {
    return read(request(key.url(), ObjectClient.range(offset, length)), offset, length, target);
  }

  /** Takes a range from an answer, which has either that range or the whole file. */
  private static Source read(
      HttpURLConnection answer, long offset, long length, OutputStream target) throws IOException {
    String version =
        Objects.requireNonNullElse(
            answer.getHeaderField("ETag"),
            Objects.requireNonNullElse(answer.getHeaderField("Last-Modified"), ""));
    try (InputStream body = answer.getInputStream()) {
      if (answer.getResponseCode() == HttpURLConnection.HTTP_PARTIAL) {
        Source source = Source.of(answer.getHeaderField("Content-Range"), offset, version);
        body.transferTo(target);
        return source;
      }
      long size = readFromWhole(body, answer.getContentLengthLong(), offset, length, target);
      return new Source(size, ObjectClient.unquoted(version));
    }
  }

  /**
   * Copies a range out of a whole file, and returns the file's size. A chunked answer states no
   * size, so it is read to its end.
   *
   * @param stated the size that the answer states, or -1
   */
  private static long readFromWhole(
      InputStream body, long stated, long offset, long length, OutputStream target)
      throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    long position = 0;
    while (Math.max(stated, position) <= LARGEST_WITHOUT_RANGES) {
      int count = stated >= 0 && position >= offset + length ? -1 : body.read(buffer);
      if (count < 0) {
        return stated >= 0 ? stated : position;
      }
      long from = Math.max(offset, position);
      long to = Math.min(offset + length, position + count);
      if (from < to) {
        target.write(buffer, (int) (from - position), (int) (to - from));
      }
      position += count;
    }
    throw new RejectedRequestException(
        SqlState.NOT_SUPPORTED,
        "the server does not send the ranges that it is asked for, and the file is larger than 16 MiB");
  }

  /** Follows redirects itself, so that each is checked and the token stays within its location. */
  private HttpURLConnection request(String url, String range) throws IOException {
    URI uri = parse(url);
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
      connection.setInstanceFollowRedirects(false);
      connection.setUseCaches(false);
      connection.setConnectTimeout(timeoutMillis);
      connection.setReadTimeout(timeoutMillis);
      connection.setRequestProperty("Accept", "*/*");
      connection.setRequestProperty("Accept-Encoding", "identity");
      connection.setRequestProperty("Range", range);
      String token =
          Urls.contains(options.url(), uri.toString()) ? options.credentials().get(TOKEN) : null;
      if (token != null) {
        connection.setRequestProperty("Authorization", "Bearer " + options.forHeader(TOKEN, token));
      }
      int status = connection.getResponseCode();
      if (status == HttpURLConnection.HTTP_OK || status == HttpURLConnection.HTTP_PARTIAL) {
        return connection;
      }
      String target = connection.getHeaderField("Location");
      RejectedRequestException refusal =
          new RejectedRequestException(status, null, connection::getHeaderField);
      connection.disconnect();
      if (!REDIRECTS.contains(status) || target == null) {
        throw refusal;
      }
      uri = redirect(uri, uri.resolve(parse(target)));
    }
    throw new RejectedRequestException(
        SqlState.IO_ERROR, "it is redirected more than " + MOST_REDIRECTS + " times");
  }

  private URI redirect(URI from, URI to) throws RejectedRequestException {
    if (to.getHost() == null
        || !("https".equalsIgnoreCase(to.getScheme())
            || from.getScheme().equalsIgnoreCase(to.getScheme()))) {
      throw new RejectedRequestException(
          SqlState.ACCESS_DENIED, "it is redirected to a less secure kind of URL");
    }
    restrictions.checkRead(to.toString());
    return to;
  }

  private static URI parse(String url) throws RejectedRequestException {
    try {
      return new URI(new URI(url.replace(" ", "%20")).toASCIIString());
    } catch (URISyntaxException e) {
      throw new RejectedRequestException(
          SqlState.INVALID_PARAMETER_VALUE, "it is not a valid URL: " + e.getReason());
    }
  }

  static RejectedRequestException readOnly() {
    return new RejectedRequestException(
        SqlState.NOT_SUPPORTED, "files on a web server can only be read");
  }

  @Override
  public Page list(ObjectName prefix, boolean deep, int limit, @Nullable String page)
      throws IOException {
    throw new RejectedRequestException(
        SqlState.NOT_SUPPORTED, "a web server has no listings, so name each file");
  }

  @Override
  public String put(ObjectName key, Payload bytes, boolean ifAbsent, String writer)
      throws IOException {
    throw readOnly();
  }

  @Override
  public Upload begin(ObjectName key, boolean ifAbsent, String writer) throws IOException {
    throw readOnly();
  }

  @Override
  public void delete(ObjectName key) throws IOException {
    throw readOnly();
  }
}
