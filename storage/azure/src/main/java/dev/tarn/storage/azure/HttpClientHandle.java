package dev.tarn.storage.azure;

import java.lang.reflect.Proxy;
import java.net.http.HttpClient;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Captures the JDK HTTP client that the SDK builds, because the SDK has no way to stop its thread.
 */
final class HttpClientHandle {
  private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(1);

  private volatile @Nullable HttpClient client;

  HttpClient.Builder builder() {
    HttpClient.Builder real = HttpClient.newBuilder();
    return (HttpClient.Builder)
        Proxy.newProxyInstance(
            HttpClientHandle.class.getClassLoader(),
            new Class<?>[] {HttpClient.Builder.class},
            (proxy, method, arguments) -> {
              Object result = method.invoke(real, arguments);
              if (result instanceof HttpClient built) {
                client = built;
              }
              return result instanceof HttpClient.Builder ? proxy : result;
            });
  }

  void close() {
    HttpClient built = client;
    if (built != null) {
      built.shutdownNow();
      try {
        built.awaitTermination(SHUTDOWN_TIMEOUT);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
