package dev.tarn.iceberg;

import dev.tarn.api.memory.OwnThreads;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.OAuth2Manager;

/**
 * OAuth2 whose tokens are renewed on a thread that ends with its catalog. The library's own thread
 * lives as long as the JVM. It is public because the library makes it by its name.
 */
public final class TokenRenewal extends OAuth2Manager {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final OwnThreads threads = new OwnThreads("tarn-tokens", 0);

  /** A renewal that ends during the close would otherwise fail to schedule the next. */
  private final ScheduledExecutorService executor =
      new ScheduledThreadPoolExecutor(1, threads, new ThreadPoolExecutor.DiscardPolicy());

  public TokenRenewal(String name) {
    super(name);
  }

  /** The library finds a class only through its own loader. */
  static String authType() {
    return Objects.equals(TokenRenewal.class.getClassLoader(), OAuth2Manager.class.getClassLoader())
        ? TokenRenewal.class.getName()
        : AuthProperties.AUTH_TYPE_OAUTH2;
  }

  @Override
  protected ScheduledExecutorService refreshExecutor() {
    return executor;
  }

  @Override
  public void close() {
    executor.shutdownNow();
    super.close();
    threads.join(PATIENCE);
  }
}
