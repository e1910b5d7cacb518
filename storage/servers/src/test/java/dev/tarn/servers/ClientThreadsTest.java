package dev.tarn.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.StorageLocation;
import dev.tarn.storage.Storage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ClientThreadsTest {
  /** No request is sent. */
  @Test
  void closingEndsTheThreadOfAnAzureClient() throws InterruptedException {
    Storage storage = new Storage();
    Storage overlay = storage.overlay();
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    overlay
        .locations()
        .add(
            new StorageLocation(
                "box",
                "az://box",
                Map.of(
                    "endpoint",
                    "http://127.0.0.1/account",
                    "account_name",
                    "account",
                    "account_key",
                    "ZHVtbXk=")),
            false);
    List<Thread> selectors =
        Thread.getAllStackTraces().keySet().stream()
            .filter(
                thread -> !before.contains(thread) && thread.getName().endsWith("SelectorManager"))
            .toList();
    assertThat(selectors).hasSize(1);
    storage.close();
    assertThat(selectors.getFirst().join(Duration.ofMinutes(10))).isTrue();
    assertThat(overlay.locations().has("box")).isTrue();
  }
}
