package dev.tarn.jdbc;

import dev.tarn.api.Engine;
import dev.tarn.api.EngineBuilder;
import dev.tarn.engine.Version;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:tarn:}. Each connection has an engine of its own, and its properties
 * are that engine's settings.
 */
public final class TarnDriver implements Driver {
  static final String URL = "jdbc:tarn:";

  /** Tools pass these whether or not a database has accounts. */
  private static final Set<String> CREDENTIALS = Set.of("user", "password");

  static {
    try {
      DriverManager.registerDriver(new TarnDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    if (!url.equals(URL)) {
      throw SqlErrors.unsupported("Text after " + URL + " in the URL");
    }
    Map<String, String> settings = new HashMap<>();
    if (properties != null) {
      properties
          .stringPropertyNames()
          .forEach(name -> settings.put(name, properties.getProperty(name)));
      properties.forEach((name, value) -> settings.put(name.toString(), value.toString()));
      settings.keySet().removeAll(CREDENTIALS);
    }
    EngineBuilder builder = Engine.builder();
    settings.forEach(builder::setting);
    return SqlErrors.call(() -> new TarnConnection(builder.open()));
  }

  @Override
  public boolean acceptsURL(@Nullable String url) {
    return url != null && url.startsWith(URL);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return Version.part(0);
  }

  @Override
  public int getMinorVersion() {
    return Version.part(1);
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlErrors.unsupported("Driver.getParentLogger");
  }
}
