package dev.tarn.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.StorageLocation;
import dev.tarn.storage.Entry;
import java.io.IOException;
import java.net.URI;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Google's client, against a server that follows the documented API. */
class GcsTest extends StoreContract {
  private static GcsServer server;

  @BeforeAll
  static void start() throws IOException {
    server = new GcsServer();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Override
  URI server() {
    return server.endpoint();
  }

  @Override
  String bucket() {
    return "gs://bucket";
  }

  @Override
  Map<String, String> options(URI endpoint) {
    return Map.of("endpoint", endpoint.toString(), "token", GcsServer.TOKEN);
  }

  @Override
  String secretOption() {
    return "token";
  }

  @Test
  void aServiceAccountSignsItsOwnToken() throws Exception {
    Entry file = write("file", "text");
    KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
    keys.initialize(1024);
    String key =
        """
        {"type": "service_account", "client_id": "1", "client_email": "test@example.invalid", "private_key_id": "1", "token_uri": "%s/token",
         "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n"}
        """
            .formatted(
                proxy.endpoint(),
                Base64.getEncoder()
                    .encodeToString(keys.generateKeyPair().getPrivate().getEncoded()));
    storage
        .locations()
        .add(
            new StorageLocation(
                "test",
                bucket(),
                Map.of("endpoint", proxy.endpoint().toString(), "service_account_key", key)),
            true);
    assertThat(read(file)).isEqualTo("text");
  }
}
