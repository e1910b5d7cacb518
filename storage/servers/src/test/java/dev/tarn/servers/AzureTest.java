package dev.tarn.servers;

import static dev.tarn.servers.Checks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.StorageSharedKeyCredential;
import dev.tarn.api.SqlState;
import dev.tarn.api.StorageLocation;
import dev.tarn.storage.Entry;
import dev.tarn.storage.LocationOptions;
import dev.tarn.storage.NewFile;
import dev.tarn.storage.Urls;
import dev.tarn.storage.azure.AzureProvider;
import dev.tarn.storage.remote.ObjectClient;
import java.io.IOException;
import java.net.URI;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** On Azurite, whose command is the system property {@code azurite}. */
@EnabledIfSystemProperty(named = "azurite", matches = ".+")
class AzureTest extends StoreContract {
  private static final String KEY = "ZHVtbXk=";
  private static Process azurite;
  private static URI server;
  private static BlobContainerClient container;

  @BeforeAll
  static void start() throws IOException {
    String command =
        System.getProperty("azurite")
            + " --blobHost 127.0.0.1 --blobPort 0 --inMemoryPersistence --silent --disableTelemetry --skipApiVersionCheck";
    ProcessBuilder builder = new ProcessBuilder(command.split(" ", -1)).redirectErrorStream(true);
    builder.environment().put("AZURITE_ACCOUNTS", "dummy:" + KEY);
    azurite = builder.start();
    String ready =
        azurite
            .inputReader()
            .lines()
            .filter(line -> line.contains("listens on"))
            .findFirst()
            .orElseThrow();
    server = URI.create(ready.substring(ready.indexOf("http://")).strip());
    container =
        new BlobContainerClientBuilder()
            .endpoint(server + "/dummy")
            .containerName("bucket")
            .credential(new StorageSharedKeyCredential("dummy", KEY))
            .buildClient();
    container.create();
  }

  @AfterAll
  static void stop() {
    azurite.descendants().forEach(ProcessHandle::destroyForcibly);
    azurite.destroyForcibly();
  }

  AzureTest() {
    super(
        server,
        "abfss://bucket@dummy.dfs.core.windows.net",
        "account_key",
        endpoint -> Map.of("endpoint", endpoint + "/dummy", "account_key", KEY));
  }

  @Test
  void aSharedAccessSignatureWorksWithShortUrls() {
    Entry file = write("file", "text");
    String signature =
        container.generateSas(
            new BlobServiceSasSignatureValues(
                OffsetDateTime.now(ZoneOffset.UTC).plusDays(1),
                BlobContainerSasPermission.parse("rl")));
    storage
        .locations()
        .add(
            new StorageLocation(
                "short",
                "az://bucket",
                Map.of(
                    "endpoint",
                    proxy.endpoint() + "/dummy",
                    "account_name",
                    "dummy",
                    "sas_token",
                    signature)),
            false);
    String location = "az://bucket/" + Urls.key(file.location());
    assertThat(read(storage.file(location))).isEqualTo("text");
    assertThat(fails(() -> storage.delete(location), SqlState.ACCESS_DENIED, "denied"))
        .doesNotContain("sig=");
  }

  @Test
  void startsNoneOfReactorsThreadsWhichNeverEnd() {
    assertThat(read(write("file", "text"))).isEqualTo("text");
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .noneMatch(name -> name.matches("(parallel|boundedElastic)-.*"));
  }

  @Test
  void anUploadThatIsNeverAnsweredTimesOut() {
    relocate(Map.of("max_attempts", "1", "timeout", "1"));
    proxy.setFaults(_ -> FaultProxy.Fault.STALL);
    fails(
        () -> storage.write(folder + "/file", new byte[7 << 20], NewFile.Mode.REPLACE),
        SqlState.COMMIT_UNKNOWN,
        "did not answer in time");
  }

  @Test
  void aListingGoesOnWhereItsLastPageEnded() throws IOException {
    List.of("a", "b", "c").forEach(name -> write(name, name));
    ObjectClient client =
        new AzureProvider()
            .open(new LocationOptions(new StorageLocation("test", bucket, options(server))));
    ObjectClient.ObjectName prefix =
        new ObjectClient.ObjectName(folder, Urls.authority(folder), Urls.key(folder) + "/");
    ObjectClient.Page first = client.list(prefix, true, 2, null);
    ObjectClient.Page second = client.list(prefix, true, 2, first.next());
    assertThat(first.objects()).hasSize(2);
    assertThat(second.objects())
        .extracting(ObjectClient.ObjectInfo::name)
        .containsExactly(prefix.name() + "c");
    assertThat(second.next()).isNullOrEmpty();
  }
}
