package dev.tarn.storage.remote;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.memory.Allocator;
import dev.tarn.storage.Entry;
import dev.tarn.storage.NewFile;
import dev.tarn.storage.Task;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Sends a small object in one request, and a large one in parts: one is sent while the next is
 * filled.
 */
final class NewObject extends NewFile {
  private static final int PART_BYTES = 8 << 20;
  private static final int FIRST_BYTES = 16 << 10;
  private static final int HTTP_NOT_IMPLEMENTED = 501;
  private static final Duration ABORT_WAIT = Duration.ofMillis(500);

  private record Sending(MemorySegment memory, Payload payload, Task<?> task) {}

  private final ObjectStore store;
  private final ObjectClient.ObjectName key;
  private final boolean ifAbsent;
  private final Allocator memory;

  /**
   * An id that is stored with the object. If a response is lost, it shows whether this writer or
   * another created the object.
   */
  private final String writer = UUID.randomUUID().toString();

  private MemorySegment buffer = MemorySegment.NULL;
  private int filled;
  private int parts;
  private ObjectClient.@Nullable Upload upload;
  private @Nullable Sending sending;
  private volatile boolean inDoubt;
  private boolean published;

  NewObject(ObjectStore store, ObjectClient.ObjectName key, boolean ifAbsent, Allocator memory) {
    super(key.url());
    this.store = store;
    this.key = key;
    this.ifAbsent = ifAbsent;
    this.memory = memory;
  }

  @Override
  protected void append(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      if (filled == PART_BYTES) {
        sendPart();
      }
      int count = Math.min(bytes.remaining(), PART_BYTES - filled);
      if (filled + count > buffer.byteSize()) {
        MemorySegment larger =
            memory.allocate(
                parts > 0
                    ? PART_BYTES
                    : Math.clamp(
                        Math.max(2 * buffer.byteSize(), filled + count), FIRST_BYTES, PART_BYTES));
        MemorySegment.copy(buffer, 0, larger, 0, filled);
        memory.free(buffer);
        buffer = larger;
      }
      buffer.asSlice(filled, count).asByteBuffer().put(0, bytes, bytes.position(), count);
      bytes.position(bytes.position() + count);
      filled += count;
    }
  }

  private void sendPart() {
    awaitPart();
    if (upload == null) {
      upload =
          store.perform(
              "write",
              location(),
              () -> store.retries.send(() -> store.client.begin(key, ifAbsent, writer)));
    }
    ObjectClient.Upload target = upload;
    Payload payload = new Payload(buffer.asSlice(0, filled));
    long offset = (long) parts * PART_BYTES;
    int number = ++parts;
    Retries.Request<Payload> request =
        () -> {
          target.send(number, offset, payload);
          return payload;
        };
    sending =
        new Sending(
            buffer,
            payload,
            Task.start(
                () -> store.perform("write", location(), () -> store.retries.send(request))));
    buffer = MemorySegment.NULL;
    filled = 0;
  }

  private void awaitPart() {
    Sending last = sending;
    if (last != null) {
      last.task().await();
      last.payload().withdraw();
      memory.free(last.memory());
      sending = null;
    }
  }

  @Override
  protected Entry publish() {
    awaitPart();
    if (Thread.currentThread().isInterrupted()) {
      throw Task.cancelled();
    }
    Payload payload = new Payload(buffer.asSlice(0, filled));
    try {
      String version = store.perform("write", location(), () -> uploadAndVerify(payload));
      published = true;
      return new Entry(location(), false, position(), Instant.EPOCH, version);
    } catch (TarnException failure) {
      // A cancel, or an error that no server caused, can come at any point of a request.
      if (inDoubt
          || failure.state() == SqlState.QUERY_CANCELLED
          || failure.state() == SqlState.INTERNAL_ERROR
          || failure.state() == SqlState.OUT_OF_MEMORY) {
        throw new TarnException(
            SqlState.COMMIT_UNKNOWN,
            "'%s' may or may not have been written. %s".formatted(location(), failure.getMessage()),
            failure);
      }
      throw failure;
    } finally {
      payload.withdraw();
    }
  }

  /**
   * Uploads the object. If a retry is rejected, this checks whether an earlier attempt succeeded
   * and only its response was lost.
   */
  private String uploadAndVerify(Payload payload) throws IOException {
    try {
      return store.retries.send(() -> sendLast(payload));
    } catch (IOException failure) {
      boolean taken =
          failure instanceof RejectedRequestException refusal && refusal.status() == 412;
      if (!taken && !inDoubt) {
        throw failure;
      }
      inDoubt = true;
      ObjectClient.ObjectInfo found = store.head(key);
      if (found != null && found.writer().equals(writer)) {
        return found.version();
      }
      if (found != null && ifAbsent) {
        inDoubt = false;
        throw exists(location());
      }
      throw failure;
    }
  }

  private String sendLast(Payload payload) throws IOException {
    try {
      return upload == null
          ? store.client.put(key, payload, ifAbsent, writer)
          : upload.finish(parts + 1, (long) parts * PART_BYTES, payload);
    } catch (IOException failure) {
      if (failure instanceof RejectedRequestException refusal
          ? refusal.isTransient() || refusal.status() > HTTP_NOT_IMPLEMENTED
          : !(failure instanceof ConnectException || failure instanceof UnknownHostException)) {
        inDoubt = true;
      }
      throw failure;
    }
  }

  @Override
  protected void release() {
    if (sending != null) {
      sending.payload().withdraw();
      sending.task().cancel();
    }
    memory.close();
    if (upload != null && !published) {
      abort(upload);
    }
  }

  /**
   * Aborts a multipart upload, since abandoned parts are billed. A cancelled statement waits only
   * briefly for this.
   */
  private void abort(ObjectClient.Upload unfinished) {
    Thread aborting =
        Thread.ofVirtual()
            .start(
                () -> {
                  try {
                    store.retries.send(
                        () -> {
                          unfinished.abort();
                          return unfinished;
                        });
                  } catch (IOException | TarnException _) {
                    // No reader sees the parts.
                  }
                });
    try {
      aborting.join(ABORT_WAIT);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
