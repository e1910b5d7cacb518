package dev.tarn.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.json.GenericJson;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.util.DateTime;
import com.google.api.services.storage.model.StorageObject;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * One bucket of Google Cloud Storage's JSON API, written from its documentation. Its pages are
 * tiny.
 */
final class GcsServer implements AutoCloseable {
  static final String TOKEN = "dummy-token";
  private static final int PAGE = 2;
  private static final String OBJECTS = "/storage/v1/b/bucket/o";
  private static final GsonFactory JSON = GsonFactory.getDefaultInstance();

  private record Stored(StorageObject object, byte[] bytes) {}

  private record Upload(StorageObject object, boolean ifAbsent, ByteArrayOutputStream bytes) {}

  private final HttpServer server;
  private final NavigableMap<String, Stored> objects = new TreeMap<>();
  private final List<Upload> uploads = new ArrayList<>();
  private long generation;

  GcsServer() throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              try (exchange) {
                serve(exchange);
              }
            });
    server.start();
  }

  URI endpoint() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  private void serve(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    String path = exchange.getRequestURI().getPath();
    Map<String, String> query = new HashMap<>();
    for (String pair :
        Objects.toString(exchange.getRequestURI().getRawQuery(), "none=").split("&", -1)) {
      query.put(
          pair.split("=", 2)[0], URLDecoder.decode(pair.substring(pair.indexOf('=') + 1), UTF_8));
    }
    // A service account signs its own token, whose first part is a JSON object in Base64.
    String authorization =
        Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "");
    if (!authorization.equals("Bearer " + TOKEN) && !authorization.startsWith("Bearer eyJ")) {
      exchange.sendResponseHeaders(403, -1);
    } else if (query.containsKey("upload_id")) {
      resume(exchange, uploads.get(Integer.parseInt(query.get("upload_id"))), body);
    } else if (path.equals("/upload" + OBJECTS)) {
      upload(exchange, query, body);
    } else if (path.equals(OBJECTS)) {
      list(exchange, query);
    } else {
      object(
          exchange,
          path.substring(path.indexOf(OBJECTS) + OBJECTS.length() + 1),
          query.containsKey("alt"));
    }
  }

  private void object(HttpExchange exchange, String name, boolean media) throws IOException {
    Stored stored = objects.get(name);
    if (stored == null) {
      exchange.sendResponseHeaders(404, -1);
    } else if (exchange.getRequestMethod().equals("DELETE")) {
      objects.remove(name);
      exchange.sendResponseHeaders(204, -1);
    } else if (media) {
      exchange
          .getResponseHeaders()
          .set("x-goog-generation", stored.object().getGeneration().toString());
      Ranges.send(exchange, stored.bytes());
    } else {
      send(exchange, stored.object());
    }
  }

  private void list(HttpExchange exchange, Map<String, String> query) throws IOException {
    String prefix = query.getOrDefault("prefix", "");
    List<String> names =
        objects.keySet().stream()
            .filter(name -> name.startsWith(prefix))
            .map(
                name ->
                    query.containsKey("delimiter") && name.indexOf('/', prefix.length()) >= 0
                        ? name.substring(0, name.indexOf('/', prefix.length()) + 1)
                        : name)
            .distinct()
            .filter(name -> name.compareTo(query.getOrDefault("pageToken", "")) > 0)
            .toList();
    List<String> page =
        names.stream().limit(Math.min(PAGE, Integer.parseInt(query.get("maxResults")))).toList();
    send(
        exchange,
        new GenericJson()
            .set("kind", "storage#objects")
            .set(
                "items",
                page.stream()
                    .filter(objects::containsKey)
                    .map(name -> objects.get(name).object())
                    .toList())
            .set("prefixes", page.stream().filter(name -> !objects.containsKey(name)).toList())
            .set("nextPageToken", page.size() < names.size() ? page.getLast() : null));
  }

  private void upload(HttpExchange exchange, Map<String, String> query, byte[] body)
      throws IOException {
    boolean ifAbsent = "0".equals(query.get("ifGenerationMatch"));
    if (query.get("uploadType").equals("resumable")) {
      uploads.add(
          new Upload(
              JSON.fromString(new String(body, UTF_8), StorageObject.class),
              ifAbsent,
              new ByteArrayOutputStream()));
      exchange
          .getResponseHeaders()
          .set(
              "Location",
              "http://%s/upload%s?uploadType=resumable&upload_id=%d"
                  .formatted(
                      exchange.getRequestHeaders().getFirst("Host"), OBJECTS, uploads.size() - 1));
      exchange.sendResponseHeaders(200, -1);
      return;
    }
    String boundary =
        exchange.getRequestHeaders().getFirst("Content-Type").replaceFirst(".*boundary=", "");
    List<byte[]> parts =
        Arrays.stream(("\r\n" + new String(body, ISO_8859_1)).split("\r\n--" + boundary, -1))
            .skip(1)
            .limit(2)
            .map(part -> part.substring(part.indexOf("\r\n\r\n") + 4).getBytes(ISO_8859_1))
            .toList();
    store(
        exchange,
        JSON.fromString(new String(parts.getFirst(), UTF_8), StorageObject.class),
        ifAbsent,
        parts.getLast());
  }

  private void resume(HttpExchange exchange, Upload upload, byte[] body) throws IOException {
    if (exchange.getRequestMethod().equals("DELETE")) {
      exchange.sendResponseHeaders(499, -1);
      return;
    }
    String[] range = exchange.getRequestHeaders().getFirst("Content-Range").split("[ /-]", -1);
    int known = upload.bytes().size() - Integer.parseInt(range[1]);
    upload.bytes().write(body, known, body.length - known);
    if (range[3].equals("*")) {
      exchange.getResponseHeaders().set("Range", "bytes=0-" + (upload.bytes().size() - 1));
      exchange.sendResponseHeaders(body.length % (256 << 10) == 0 ? 308 : 400, -1);
    } else if (upload.object().getGeneration() != null) {
      send(exchange, upload.object());
    } else {
      store(exchange, upload.object(), upload.ifAbsent(), upload.bytes().toByteArray());
    }
  }

  private void store(HttpExchange exchange, StorageObject object, boolean ifAbsent, byte[] bytes)
      throws IOException {
    if (ifAbsent && objects.containsKey(object.getName())) {
      exchange.sendResponseHeaders(412, -1);
      return;
    }
    object
        .setGeneration(++generation)
        .setSize(BigInteger.valueOf(bytes.length))
        .setUpdated(new DateTime(generation));
    objects.put(object.getName(), new Stored(object, bytes));
    send(exchange, object);
  }

  private static void send(HttpExchange exchange, GenericJson json) throws IOException {
    byte[] bytes = JSON.toByteArray(json);
    exchange.getResponseHeaders().set("Content-Type", "application/json; charset=UTF-8");
    exchange.sendResponseHeaders(200, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
