package dev.tarn.remote.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Engine;
import dev.tarn.api.Result;
import dev.tarn.api.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs no server. The rest is in remote/spark-tests. */
class SparkAddressTest {
  @Test
  void readsParametersAndEncryptsATokenThatLeavesTheMachine() {
    assertThat(SparkAddress.parse("sc://spark.example"))
        .isEqualTo(new SparkAddress("spark.example", 15002, false, "tarn", Map.of()));
    assertThat(SparkAddress.parse("sc://spark.example:443/;token=a%3Db+;user_id=me;x-cluster=7"))
        .isEqualTo(
            new SparkAddress(
                "spark.example",
                443,
                true,
                "me",
                Map.of("authorization", "Bearer a=b+", "x-cluster", "7")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "http://127.0.0.1/;token=s3cret",
        "sc://127.0.0.1:99999",
        "sc://127.0.0.1/;s3cret"
      })
  void refusesOtherTextWithoutQuotingIt(String url) {
    assertThatThrownBy(() -> SparkAddress.parse(url))
        .hasMessageContaining("spark_connect_url")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aRestrictedEngineSendsNothing(@TempDir Path folder) {
    try (Engine engine = Engine.builder().allowedLocations(List.of(folder.toString())).open()) {
      Session session = engine.newSession();
      Path table = folder.resolve("t");
      session
          .execute(
              "CREATE TABLE t USING delta LOCATION '%s' AS SELECT 1 AS i; SET executor = 'spark'"
                  .formatted(table))
          .finish();
      assertThatThrownBy(() -> session.execute("FROM t").finish())
          .hasMessageContaining("allowed_locations");
      session.execute("RESET executor; FROM t").finish();
    }
  }

  @Test
  void anUnreachableClusterIsAnErrorThatShowsNoToken(@TempDir Path folder) throws IOException {
    // A socket that is bound but does not listen refuses connections, and keeps its port from
    // others.
    try (Engine engine = Engine.open();
        Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
      Session session = engine.newSession();
      Path file = folder.resolve("t");
      session
          .execute(
              "CREATE TABLE t USING delta LOCATION '%s' AS SELECT 1 AS i; SET executor = 'spark'; SET spark_connect_url = 'sc://127.0.0.1:%d/;token=s3cret'"
                  .formatted(file, deaf.getLocalPort()))
          .finish();
      assertThatThrownBy(() -> session.execute("FROM '" + file + "'").finish())
          .hasMessageContaining("Cannot reach Spark at sc://127.0.0.1")
          .hasMessageNotContaining("s3cret");
      assertThatThrownBy(
              () -> session.execute("SET executor = 'spark' 'sc://127.0.0.1/;token=s3cret'"))
          .hasMessageContaining("Syntax error")
          .hasMessageNotContaining("s3cret");
      try (Result shown = session.execute("SHOW spark_connect_url")) {
        assertThat(shown.next()).isTrue();
        assertThat(shown.text(0)).startsWith("sc://127.0.0.1").doesNotContain("s3cret");
      }
    }
  }
}
