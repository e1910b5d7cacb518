package dev.tarn.benchmarks.suite;

import dev.tarn.servers.FaultProxy;
import dev.tarn.servers.S3Server;
import dev.tarn.testkit.Sql;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;

/** Serves a suite's folder as a bucket of S3Proxy, which runs in the benchmark's own JVM. */
final class Buckets {
  private Buckets() {}

  /**
   * Points an engine at the bucket, through a proxy with a latency. Closing the result stops both
   * servers.
   */
  static Connection serve(Connection engine, Path folder, Duration latency) throws SQLException {
    S3Server server = new S3Server(Objects.requireNonNull(folder.toAbsolutePath().getParent()));
    FaultProxy proxy = new FaultProxy(server.endpoint());
    proxy.setLatency(latency);
    Sql.execute(engine, S3Server.createLocation(proxy.endpoint()));
    return (Connection)
        Proxy.newProxyInstance(
            Buckets.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (_, method, arguments) -> {
              try {
                return method.invoke(engine, arguments);
              } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
              } finally {
                if (method.getName().equals("close")) {
                  proxy.close();
                  server.close();
                }
              }
            });
  }

  static void register(Connection engine, String table, Path file) throws SQLException {
    Path absolute = file.toAbsolutePath();
    String url = "s3://" + absolute.getName(absolute.getNameCount() - 2) + "/" + file.getFileName();
    Sql.execute(
        engine,
        "CREATE VIEW %s AS SELECT * FROM read_parquet(%s)".formatted(table, Sql.literal(url)));
  }
}
