package dev.tarn.storage.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.StorageLocation;
import dev.tarn.storage.LocationOptions;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which host a URL leads to. The clients are only built, and send nothing. */
class ContainersTest {
  @AutoClose
  private final Containers containers =
      new Containers(
          new LocationOptions(new StorageLocation("test", "abfss://", Map.of("token", "dummy"))));

  @ParameterizedTest
  @CsvSource({
    "account.dfs.core.windows.net, account.blob.core.windows.net",
    "dfs.dfs.core.chinacloudapi.cn, dfs.blob.core.chinacloudapi.cn",
    "onelake.dfs.fabric.microsoft.com, onelake.blob.fabric.microsoft.com",
    "westus2-onelake.dfs.fabric.microsoft.com, westus2-onelake.blob.fabric.microsoft.com",
    "uksouth-onelake.blob.fabric.microsoft.com, uksouth-onelake.blob.fabric.microsoft.com",
    "westus-api.onelake.fabric.microsoft.com, westus-api.onelake.fabric.microsoft.com",
    "1234567890abcdef1234567890abcdef.z12.dfs.fabric.microsoft.com,"
        + " 1234567890abcdef1234567890abcdef.z12.blob.fabric.microsoft.com"
  })
  void aHostLeadsToItsBlobApi(String host, String expected) {
    assertThat(containers.of("workspace@" + host).getBlobClient("file").getBlobUrl())
        .isEqualTo("https://" + expected + "/workspace/file");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "onelake.dfs.fabric.microsoft.com.example",
        "westus-onelake.dfs.example",
        "example.onelake.dfs.core.windows.net"
      })
  void credentialsGoToNoOtherHost(String host) {
    assertThatThrownBy(() -> containers.of("workspace@" + host)).hasMessageContaining("needs URLs");
  }
}
