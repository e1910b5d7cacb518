package dev.tarn.remote.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.SqlState;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL behind PgBouncer, which lends two server connections for a transaction at a time. */
@EnabledIfSystemProperty(named = "pgbouncer", matches = ".+")
class PgBouncerTest extends PostgresFixture {
  private static Process bouncer;
  private static String pooledUrl;

  @BeforeAll
  static void startPgBouncer(@TempDir Path folder) throws IOException {
    int serverPort = URI.create(url.substring("jdbc:".length())).getPort();
    int port;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    // PgBouncer refuses to run as root, and the user that it changes to must read its settings.
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path settings =
        Files.writeString(
            folder.resolve("pgbouncer.ini"),
            """
            [databases]
            * = host=127.0.0.1 port=%d user=postgres
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %d
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            default_pool_size = 2
            log_connections = 0
            log_disconnections = 0
            %s
            """
                .formatted(
                    serverPort,
                    port,
                    System.getProperty("user.name").equals("root") ? "user = nobody" : ""));
    bouncer =
        new ProcessBuilder(System.getProperty("pgbouncer"), settings.toString())
            .redirectErrorStream(true)
            .start();
    BufferedReader output = bouncer.inputReader();
    List<String> log = new ArrayList<>();
    while (log.isEmpty() || !log.getLast().contains("process up")) {
      String line = output.readLine();
      assertThat(line).as("PgBouncer has ended: %s", log).isNotNull();
      log.add(line);
    }
    pooledUrl = url.replace(":" + serverPort + "/", ":" + port + "/");
  }

  @AfterAll
  static void stopPgBouncer() throws InterruptedException {
    if (bouncer != null) {
      bouncer.destroyForcibly().waitFor();
    }
  }

  @Test
  void readsAndWritesInTransactionMode() {
    tarn.rows(
        "ATTACH '%s' AS pooled (TYPE jdbc); SET TIME ZONE 'Europe/Oslo'".formatted(pooledUrl));
    tarn.rows(
        "CALL remote_execute('pooled', 'CREATE TABLE t (i int, n numeric); CREATE VIEW v AS TABLE t')");
    // The driver would name a statement at its fifth use, and COMMIT and ROLLBACK at their first.
    for (int round = 1; round <= 7; round++) {
      tarn.rows("INSERT INTO pooled.t VALUES (1, 0.5); INSERT INTO pooled.v FROM pooled.t LIMIT 1");
      assertThat(tarn.rows("SELECT sum(i) FROM remote_query('pooled', 'TABLE v')"))
          .containsExactly(String.valueOf(2 * round));
      assertFails("FROM pooled.absent", SqlState.UNDEFINED_TABLE, "absent");
    }
    assertThat(tarn.rows("FROM remote_query('pooled', 'SHOW TimeZone')"))
        .containsExactly("Europe/Oslo");
    assertThat(
            tarn.rows(
                "SELECT count(*) FROM information_schema.columns WHERE table_catalog = 'pooled' AND table_schema = 'public'"))
        .containsExactly("4");
    assertThat(tarn.rows("SELECT statement FROM pooled.pg_catalog.pg_prepared_statements"))
        .isEmpty();
  }
}
