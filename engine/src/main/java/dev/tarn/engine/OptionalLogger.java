package dev.tarn.engine;

import java.util.List;
import java.util.ServiceLoader;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.NOP_FallbackServiceProvider;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Hands SLF4J the application's logger, or a silent one if it has none.
 *
 * <p>Tarn's libraries log through SLF4J, which warns if it finds no logger, and {@code slf4j-nop}
 * could displace the application's. This must be a service: {@code DriverManager} loads Calcite's
 * drivers, which start SLF4J, before any other code of Tarn's runs.
 */
public final class OptionalLogger implements SLF4JServiceProvider {
  private final SLF4JServiceProvider logger;

  public OptionalLogger() {
    List<ServiceLoader.Provider<SLF4JServiceProvider>> others =
        ServiceLoader.load(SLF4JServiceProvider.class, SLF4JServiceProvider.class.getClassLoader())
            .stream()
            .filter(provider -> provider.type() != OptionalLogger.class)
            .toList();
    logger = others.isEmpty() ? new NOP_FallbackServiceProvider() : others.getFirst().get();
    if (others.size() == 1) {
      // SLF4J would count this class as a second logger, and warn of that.
      System.getProperties().putIfAbsent("slf4j.internal.verbosity", "ERROR");
    }
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return logger.getLoggerFactory();
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return logger.getMarkerFactory();
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return logger.getMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return logger.getRequestedApiVersion();
  }

  @Override
  public void initialize() {
    logger.initialize();
  }
}
