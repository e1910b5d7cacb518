package dev.tarn.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.storage.Entry;
import java.io.IOException;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Google's client, against a server that follows the documented API. */
class GcsTest extends StoreContract {
  @AutoClose private static GcsServer server;

  @BeforeAll
  static void start() throws IOException {
    server = new GcsServer();
  }

  GcsTest() {
    super(
        server.endpoint(),
        "gs://bucket",
        "token",
        endpoint -> Map.of("endpoint", endpoint.toString(), "token", GcsServer.TOKEN));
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
    locate(Map.of("endpoint", proxy.endpoint().toString(), "service_account_key", key));
    assertThat(read(file)).isEqualTo("text");
  }
}
