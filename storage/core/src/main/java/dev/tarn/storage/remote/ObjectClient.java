package dev.tarn.storage.remote;

import dev.tarn.api.SqlState;
import dev.tarn.api.memory.EngineMemory;
import dev.tarn.storage.LocationOptions;
import dev.tarn.storage.RemoteStore;
import dev.tarn.storage.Restrictions;
import dev.tarn.storage.Urls;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sends the requests of one kind of object store. Each method is called on a virtual thread, and
 * makes one attempt. It throws {@link RejectedRequestException} if the server rejects the request.
 * Any other {@link IOException} counts as a network failure.
 */
public interface ObjectClient {
  /**
   * Serves some URL schemes with a vendor's client. Register it as a {@link RemoteStore.Provider}.
   */
  interface Provider extends RemoteStore.Provider {
    /** Checks a location's options, and sends no request. */
    ObjectClient open(LocationOptions options);

    @Override
    default RemoteStore openStore(
        LocationOptions options, Restrictions restrictions, EngineMemory memory) {
      return new ObjectStore(open(options), options, memory);
    }
  }

  /**
   * The name of an object: its URL, and the bucket and key in that URL.
   *
   * @param url the text that the other two are taken from
   */
  record ObjectName(String url, String bucket, String name) {
    static ObjectName of(String url) {
      return new ObjectName(url, Urls.authority(url), Urls.key(url));
    }

    @Override
    public String toString() {
      return Urls.shown(url);
    }
  }

  /**
   * What a store says of an object.
   *
   * @param version differs whenever the contents do, or is empty
   * @param writer the mark that {@link #put} or {@link #begin} gave it, or empty
   */
  record ObjectInfo(String name, long size, Instant modified, String version, String writer) {}

  /**
   * A part of a listing.
   *
   * @param folders the prefixes that stand for deeper objects, with their final slash
   * @param next what to ask for the next page with, or null or empty after the last
   */
  record Page(List<ObjectInfo> objects, List<String> folders, @Nullable String next) {}

  /**
   * The object that a range was taken from.
   *
   * @param size that of the whole object
   */
  record Source(long size, String version) {
    private static final Pattern CONTENT_RANGE =
        Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");

    /** Reads the Content-Range header of the answer to a request that starts at {@code offset}. */
    public static Source of(@Nullable String contentRange, long offset, @Nullable String version)
        throws RejectedRequestException {
      Matcher range = CONTENT_RANGE.matcher(String.valueOf(contentRange));
      if (!range.matches() || Long.parseLong(range.group(1)) != offset) {
        throw new RejectedRequestException(
            SqlState.NOT_SUPPORTED, "the server does not send the ranges that it is asked for");
      }
      return new Source(Long.parseLong(range.group(2)), unquoted(version));
    }
  }

  /** An object that is sent in parts, one after another. Sending a part again does no harm. */
  interface Upload {
    /** Sends the part with a number, from 1, which starts at an offset. */
    void send(int number, long offset, Payload part) throws IOException;

    /** Sends the last part, makes the object visible, and returns its version. */
    String finish(int number, long offset, Payload part) throws IOException;

    void abort() throws IOException;
  }

  /** The name of the metadata that holds {@link ObjectInfo#writer}. */
  String WRITER = "tarnwriter";

  /** An ETag as a version. Listings and headers differ in their quotes. */
  static String unquoted(@Nullable String etag) {
    return etag == null ? "" : etag.replace("\"", "");
  }

  /** The value of a Range header. */
  static String range(long offset, long length) {
    return "bytes=" + offset + "-" + (offset + length - 1);
  }

  ObjectInfo head(ObjectName key) throws IOException;

  /**
   * Lists the objects whose names start with a key's: all if {@code deep}, and else up to the next
   * slash.
   */
  Page list(ObjectName prefix, boolean deep, int limit, @Nullable String page) throws IOException;

  /** Writes a range, which is not empty, to {@code target}. */
  Source get(ObjectName key, long offset, long length, OutputStream target) throws IOException;

  /**
   * Writes a whole object and returns its version. If it must be absent and is not, the status is
   * 412.
   */
  String put(ObjectName key, Payload bytes, boolean ifAbsent, String writer) throws IOException;

  Upload begin(ObjectName key, boolean ifAbsent, String writer) throws IOException;

  void delete(ObjectName key) throws IOException;

  /**
   * Whether the server may be a third-party implementation that ignores {@code ifAbsent}, and so
   * must be tested first.
   */
  default boolean mayIgnoreConditions() {
    return false;
  }

  /** Ends the client's own threads, if it has any. */
  default void close() {}
}
