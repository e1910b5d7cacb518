package dev.tarn.servers;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Passes HTTP requests on to a server, and delays or breaks some of them. It changes no header, so
 * signatures stay valid. A request's body must have a Content-Length.
 */
public final class FaultProxy implements AutoCloseable {
  /** What happens to one request. */
  public enum Fault {
    NONE,
    /** It is answered with 503, and not passed on. */
    THROTTLE,
    /** The connection is reset before the server has seen it. */
    RESET,
    /** The server carries it out, and the connection is reset before the answer. */
    LOSE_ANSWER,
    /** The connection is closed halfway through the answer's body. */
    SHORT_BODY,
    /** The connection is reset, and the server gets it at {@link #deliverLateRequests}. */
    ARRIVE_LATE,
    /** It is never answered. */
    STALL
  }

  private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");
  private static final int BLANK_LINE = 0x0D0A0D0A;

  private final ServerSocket listener;
  private final Thread acceptor;
  private final URI server;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();
  private final Queue<String> late = new ConcurrentLinkedQueue<>();
  private volatile Function<String, Fault> faults = _ -> Fault.NONE;
  private volatile Duration latency = Duration.ZERO;

  public FaultProxy(URI server) {
    this.server = server;
    try {
      listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    acceptor = Thread.ofPlatform().daemon().start(this::accept);
  }

  public URI endpoint() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  /** Chooses each request's fault by its first line and headers. */
  public void setFaults(Function<String, Fault> faults) {
    this.faults = faults;
  }

  /** Breaks a share of the requests, in every way that a client should get over at once. */
  public void breakSome(double share, long seed) {
    Random random = new Random(seed);
    List<Fault> kinds = List.of(Fault.THROTTLE, Fault.RESET, Fault.LOSE_ANSWER, Fault.SHORT_BODY);
    setFaults(
        _ -> random.nextDouble() < share ? kinds.get(random.nextInt(kinds.size())) : Fault.NONE);
  }

  public void setLatency(Duration latency) {
    this.latency = latency;
  }

  /** The first line and the headers of each request since the last call. */
  public List<String> takeRequests() {
    return Stream.generate(requests::poll).takeWhile(Objects::nonNull).toList();
  }

  /** Sends the server the requests that were held back, and waits for its answer to each. */
  public void deliverLateRequests() throws IOException {
    for (String request = late.poll(); request != null; request = late.poll()) {
      try (Socket upstream = new Socket(server.getHost(), server.getPort())) {
        upstream.getOutputStream().write(bytes(request));
        String answer;
        do {
          answer = readHead(upstream.getInputStream());
        } while (answer.startsWith("HTTP/1.1 100"));
      }
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Thread.ofPlatform().daemon().start(() -> serve(client));
      }
    } catch (IOException _) {
      // The proxy is closed.
    }
  }

  private void serve(Socket client) {
    sockets.add(client);
    try (client;
        Socket upstream = new Socket(server.getHost(), server.getPort())) {
      client.setTcpNoDelay(true);
      upstream.setTcpNoDelay(true);
      AtomicReference<Fault> current = new AtomicReference<>(Fault.NONE);
      Thread.ofPlatform().daemon().start(() -> passAnswers(upstream, client, current));
      InputStream input = new BufferedInputStream(client.getInputStream());
      while (true) {
        String head = readHead(input);
        byte[] body = input.readNBytes(bodyLength(head));
        requests.add(head);
        Thread.sleep(latency);
        Fault fault = faults.apply(head);
        current.set(fault);
        switch (fault) {
          case THROTTLE ->
              client
                  .getOutputStream()
                  .write(bytes("HTTP/1.1 503 Slow Down\r\nContent-Length: 0\r\n\r\n"));
          case RESET -> reset(client);
          case ARRIVE_LATE -> {
            late.add(head + new String(body, StandardCharsets.ISO_8859_1));
            reset(client);
          }
          case STALL -> input.transferTo(OutputStream.nullOutputStream());
          case NONE, LOSE_ANSWER, SHORT_BODY -> {
            upstream.getOutputStream().write(bytes(head));
            upstream.getOutputStream().write(body);
          }
        }
      }
    } catch (IOException | InterruptedException _) {
      // One side has closed the connection.
    } finally {
      sockets.remove(client);
    }
  }

  /**
   * A client sends no request before it has the last answer, so what arrives belongs to the current
   * one.
   */
  private static void passAnswers(Socket upstream, Socket client, AtomicReference<Fault> current) {
    byte[] buffer = new byte[64 << 10];
    try (client) {
      InputStream input = upstream.getInputStream();
      for (int count = input.read(buffer); count > 0; count = input.read(buffer)) {
        if (current.get() == Fault.LOSE_ANSWER) {
          reset(client);
        } else if (current.get() == Fault.SHORT_BODY) {
          InputStream answer =
              new SequenceInputStream(new ByteArrayInputStream(buffer, 0, count), input);
          int head = readHead(answer).length();
          client.getOutputStream().write(buffer, 0, Math.min(count, head + ((count - head) / 2)));
          return;
        }
        client.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException _) {
      // One side has closed the connection.
    }
  }

  private static void reset(Socket client) throws IOException {
    client.setSoLinger(true, 0);
    client.close();
  }

  private static String readHead(InputStream input) throws IOException {
    StringBuilder head = new StringBuilder();
    for (int last = 0; last != BLANK_LINE; ) {
      int next = input.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
      last = (last << 8) | next;
    }
    return head.toString();
  }

  private static int bodyLength(String head) {
    Matcher length = LENGTH.matcher(head);
    return length.find() ? Integer.parseInt(length.group(1)) : 0;
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    try {
      // The port takes connections until the thread that waits on it has noticed the close.
      acceptor.join();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
