package dev.tarn.storage.azure;

import java.lang.reflect.Proxy;
import java.net.http.HttpClient;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Gets hold of the JDK's client that the SDK builds, since the SDK has no way to end its thread.
 */
final class Transport {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private volatile @Nullable HttpClient client;

  HttpClient.Builder builder() {
    HttpClient.Builder real = HttpClient.newBuilder();
    return (HttpClient.Builder)
        Proxy.newProxyInstance(
            Transport.class.getClassLoader(),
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
        built.awaitTermination(PATIENCE);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
