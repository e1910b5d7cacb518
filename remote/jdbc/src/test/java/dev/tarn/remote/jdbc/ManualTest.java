package dev.tarn.remote.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's example, with the test server's address. */
class ManualTest extends PostgresFixture {
  @Test
  void runsTheExample(@TempDir Path folder) throws IOException {
    String example =
        Files.readString(Path.of("../../docs/remote.md")).split("```(sql sketch)?", -1)[1];
    tarn.rows(
        "DETACH pg;"
            + example
                .replace("jdbc:postgresql://localhost/shop", url)
                .replace("target/orders", folder.toString()));
    assertThat(tarn.rows("SELECT count(*), max(total) FROM orders"))
        .containsExactly("1000 | 1248.75");
  }
}
