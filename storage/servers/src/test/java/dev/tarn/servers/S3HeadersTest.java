package dev.tarn.servers;

import static dev.tarn.servers.Checks.fails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tarn.api.SqlState;
import dev.tarn.api.StorageLocation;
import dev.tarn.storage.Entry;
import dev.tarn.storage.NewFile;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.utils.Md5Utils;

/** A bucket with Object Lock, which takes no upload without its checksum, and notes all headers. */
class S3HeadersTest {
  private static final String ENCRYPTION = "x-amz-server-side-encryption";
  private static final List<String> CREATING = List.of("PutObject", "CreateMultipartUpload");
  private static final List<String> OTHERS =
      List.of("UploadPart", "CompleteMultipartUpload", "HeadObject", "GetObject");

  private final Map<String, Headers> seen = new ConcurrentHashMap<>();
  private final Storage storage = new Storage();
  private HttpServer server;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  @AfterEach
  void stop() {
    storage.close();
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean inUpload = exchange.getRequestURI().toString().contains("uploadId");
      String operation =
          switch (exchange.getRequestMethod()) {
            case "PUT" -> inUpload ? "UploadPart" : "PutObject";
            case "POST" -> inUpload ? "CompleteMultipartUpload" : "CreateMultipartUpload";
            case "HEAD" -> "HeadObject";
            default -> "GetObject";
          };
      seen.put(operation, exchange.getRequestHeaders());
      String checksum = Md5Utils.md5AsBase64(exchange.getRequestBody().readAllBytes());
      exchange.getResponseHeaders().set("ETag", "\"1\"");
      switch (operation) {
        case "PutObject", "UploadPart" ->
            exchange.sendResponseHeaders(
                checksum.equals(exchange.getRequestHeaders().getFirst("Content-MD5")) ? 200 : 400,
                -1);
        case "HeadObject" -> {
          exchange.getResponseHeaders().set("Last-Modified", "Sun, 06 Nov 1994 08:49:37 GMT");
          exchange.getResponseHeaders().set("Content-Length", "1");
          exchange.sendResponseHeaders(200, -1);
        }
        case "GetObject" -> Ranges.send(exchange, new byte[1]);
        default -> {
          byte[] xml = "<Result><UploadId>1</UploadId><ETag>1</ETag></Result>".getBytes(UTF_8);
          exchange.sendResponseHeaders(200, xml.length);
          exchange.getResponseBody().write(xml);
        }
      }
    }
  }

  private void sendEachRequest(Map<String, String> more) {
    Map<String, String> options =
        new HashMap<>(
            S3Server.options(URI.create("http://127.0.0.1:" + server.getAddress().getPort())));
    options.putAll(more);
    storage.locations().add(new StorageLocation("test", "s3://bucket", options), true);
    for (int size : List.of(0, 100, 9 << 20)) {
      byte[] bytes = new byte[size];
      new Random(size).nextBytes(bytes);
      storage.write("s3://bucket/file.bin", bytes, NewFile.Mode.REPLACE);
    }
    Entry file = storage.file("s3://bucket/file.bin");
    assertThat(storage.read(file, 0, 1)).hasSize(1);
    assertThat(seen).hasSize(CREATING.size() + OTHERS.size());
  }

  @Test
  void objectsAndPartsHaveChecksums() {
    sendEachRequest(Map.of());
    assertThat(seen.values()).noneMatch(headers -> headers.containsKey(ENCRYPTION));
  }

  @Test
  void aKeyOfTheStoresIsNamedWhenAnObjectIsCreated() {
    sendEachRequest(Map.of("sse_type", "dsse-kms", "sse_key", "alias/lake"));
    for (String operation : CREATING) {
      assertThat(seen.get(operation).getFirst(ENCRYPTION)).isEqualTo("aws:kms:dsse");
      assertThat(seen.get(operation).getFirst(ENCRYPTION + "-aws-kms-key-id"))
          .isEqualTo("alias/lake");
    }
    assertThat(OTHERS).noneMatch(operation -> seen.get(operation).containsKey(ENCRYPTION));
  }

  @Test
  void aCustomersKeyGoesWithEveryRequest() {
    byte[] key = new byte[32];
    String text = Base64.getEncoder().encodeToString(key);
    sendEachRequest(Map.of("sse_type", "custom", "sse_key", text));
    for (Headers headers : seen.values()) {
      assertThat(headers.getFirst(ENCRYPTION + "-customer-algorithm")).isEqualTo("AES256");
      assertThat(headers.getFirst(ENCRYPTION + "-customer-key")).isEqualTo(text);
      assertThat(headers.getFirst(ENCRYPTION + "-customer-key-MD5"))
          .isEqualTo(Md5Utils.md5AsBase64(key));
    }
    assertThat(
            fails(
                () -> sendEachRequest(Map.of("sse_type", "custom", "sse_key", "hush")),
                SqlState.INVALID_PARAMETER_VALUE,
                "256 bits"))
        .doesNotContain("hush");
    fails(
        () -> sendEachRequest(Map.of("sse_type", "other")),
        SqlState.INVALID_PARAMETER_VALUE,
        "sse_type");
  }
}
