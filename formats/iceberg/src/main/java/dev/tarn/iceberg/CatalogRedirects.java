package dev.tarn.iceberg;

import org.apache.hc.client5.http.impl.DefaultRedirectStrategy;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.ProtocolException;
import org.apache.hc.core5.http.protocol.HttpContext;

/** Decides which redirects of a REST catalog are followed. */
final class CatalogRedirects extends DefaultRedirectStrategy {
  /**
   * Only 307 and 308 keep a request's method. After the others a commit would become a GET of the
   * table, whose answer looks exactly like that of a successful commit.
   */
  @Override
  public boolean isRedirected(HttpRequest request, HttpResponse response, HttpContext context)
      throws ProtocolException {
    return super.isRedirected(request, response, context)
        && (Method.isSafe(request.getMethod())
            || response.getCode() == HttpStatus.SC_TEMPORARY_REDIRECT
            || response.getCode() == HttpStatus.SC_PERMANENT_REDIRECT);
  }

  /**
   * Credentials must not go to another server. The superclass looks for them in the headers, and a
   * request for a token has them in its form.
   */
  @Override
  public boolean isRedirectAllowed(
      HttpHost from, HttpHost to, HttpRequest request, HttpContext context) {
    boolean hasForm =
        request.containsHeader("Content-Type")
            && request.getFirstHeader("Content-Type").getValue().equals(CatalogClient.FORM);
    return super.isRedirectAllowed(from, to, request, context) && (!hasForm || from.equals(to));
  }
}
