package dev.tarn.servers;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;

/** Answers a request with a Range header. */
final class Ranges {
  private Ranges() {}

  static void send(HttpExchange exchange, byte[] bytes) throws IOException {
    String[] range = exchange.getRequestHeaders().getFirst("Range").split("[=-]", -1);
    int start = Integer.parseInt(range[1]);
    int end = Math.min(Integer.parseInt(range[2]) + 1, bytes.length);
    if (start >= end) {
      exchange.sendResponseHeaders(416, -1);
      return;
    }
    exchange
        .getResponseHeaders()
        .set("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + bytes.length);
    exchange.sendResponseHeaders(206, end - start);
    exchange.getResponseBody().write(bytes, start, end - start);
  }
}
