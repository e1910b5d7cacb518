package dev.tarn.storage.gcs;

import com.google.api.client.http.AbstractInputStreamContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.json.JsonHttpContent;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.StorageObject;
import dev.tarn.api.SqlState;
import dev.tarn.storage.remote.ObjectClient;
import dev.tarn.storage.remote.ObjectClient.ObjectInfo;
import dev.tarn.storage.remote.ObjectClient.ObjectName;
import dev.tarn.storage.remote.ObjectClient.Page;
import dev.tarn.storage.remote.Payload;
import dev.tarn.storage.remote.RejectedRequestException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to the JSON API of Google Cloud Storage. An object's version is its generation.
 */
record GcsObjects(Storage client) implements ObjectClient {
  private static final String BYTES = "application/octet-stream";
  private static final int RESUME_INCOMPLETE = 308;

  private interface Request<T> {
    T execute() throws IOException;
  }

  private static <T> T call(Request<T> request) throws IOException {
    try {
      return request.execute();
    } catch (HttpResponseException refused) {
      throw new RejectedRequestException(
          refused.getStatusCode(), null, refused.getHeaders()::getFirstHeaderStringValue);
    } catch (IllegalArgumentException cutShort) {
      // That is how the client reports JSON that ends early.
      throw RejectedRequestException.unwrap(cutShort);
    }
  }

  private static ObjectInfo info(StorageObject object) {
    return new ObjectInfo(
        object.getName(),
        object.getSize().longValueExact(),
        Instant.ofEpochMilli(object.getUpdated().getValue()),
        object.getGeneration().toString(),
        Objects.requireNonNullElse(object.getMetadata(), Map.<String, String>of())
            .getOrDefault(WRITER, ""));
  }

  @Override
  public ObjectInfo head(ObjectName key) throws IOException {
    return info(call(() -> client.objects().get(key.bucket(), key.name()).execute()));
  }

  @Override
  public Page list(ObjectName prefix, boolean deep, int limit, @Nullable String page)
      throws IOException {
    var listed =
        call(
            () ->
                client
                    .objects()
                    .list(prefix.bucket())
                    .setPrefix(prefix.name())
                    .setDelimiter(deep ? null : "/")
                    .setMaxResults((long) limit)
                    .setPageToken(page)
                    .execute());
    return new Page(
        Objects.requireNonNullElse(listed.getItems(), List.<StorageObject>of()).stream()
            .map(GcsObjects::info)
            .toList(),
        Objects.requireNonNullElse(listed.getPrefixes(), List.of()),
        listed.getNextPageToken());
  }

  @Override
  public Source get(ObjectName key, long offset, long length, OutputStream target)
      throws IOException {
    Storage.Objects.Get request = client.objects().get(key.bucket(), key.name());
    request.getRequestHeaders().setRange(ObjectClient.range(offset, length));
    request.setReturnRawInputStream(true);
    HttpResponse answer = call(request::executeMedia);
    try (InputStream body = answer.getContent()) {
      Source source =
          Source.of(
              answer.getHeaders().getContentRange(),
              offset,
              answer.getHeaders().getFirstHeaderStringValue("x-goog-generation"));
      body.transferTo(target);
      return source;
    }
  }

  private static StorageObject described(ObjectName key, String writer) {
    return new StorageObject().setName(key.name()).setMetadata(Map.of(WRITER, writer));
  }

  private static AbstractInputStreamContent content(Payload bytes) {
    return new AbstractInputStreamContent(BYTES) {
      @Override
      public InputStream getInputStream() {
        return bytes.open();
      }

      @Override
      public long getLength() {
        return bytes.length();
      }

      @Override
      public boolean retrySupported() {
        return true;
      }
    };
  }

  @Override
  public String put(ObjectName key, Payload bytes, boolean ifAbsent, String writer)
      throws IOException {
    Storage.Objects.Insert insert =
        client
            .objects()
            .insert(key.bucket(), described(key, writer), content(bytes))
            .setIfGenerationMatch(ifAbsent ? 0L : null);
    insert.setDisableGZipContent(true).getMediaHttpUploader().setDirectUploadEnabled(true);
    return call(insert::execute).getGeneration().toString();
  }

  /** The client's own resumable upload pulls from a stream, and here the parts are pushed. */
  @Override
  public Upload begin(ObjectName key, boolean ifAbsent, String writer) throws IOException {
    GenericUrl start =
        new GenericUrl(
            client.getRootUrl()
                + "upload/storage/v1/b/"
                + key.bucket()
                + "/o?uploadType=resumable"
                + (ifAbsent ? "&ifGenerationMatch=0" : ""));
    HttpResponse started =
        call(
            () ->
                client
                    .getRequestFactory()
                    .buildPostRequest(
                        start, new JsonHttpContent(client.getJsonFactory(), described(key, writer)))
                    .execute());
    started.ignore();
    String session = String.valueOf(started.getHeaders().getLocation());
    if (!session.startsWith(client.getRootUrl())) {
      throw new RejectedRequestException(
          SqlState.ACCESS_DENIED, "the server wants the upload at another host");
    }
    return new Resumable(client, new GenericUrl(session, true));
  }

  private record Resumable(Storage client, GenericUrl session) implements Upload {
    private HttpResponse put(long offset, Payload part, String total) throws IOException {
      HttpRequest request =
          client
              .getRequestFactory()
              .buildPutRequest(session, content(part))
              .setThrowExceptionOnExecuteError(false)
              .setParser(client.getObjectParser());
      request
          .getHeaders()
          .setContentRange("bytes " + offset + "-" + (offset + part.length() - 1) + "/" + total);
      return request.execute();
    }

    /**
     * The server may have kept only some of a part. It ignores those bytes when they come again.
     */
    private static IOException failure(HttpResponse answer) {
      return answer.getStatusCode() == RESUME_INCOMPLETE
          ? new EOFException()
          : new RejectedRequestException(
              answer.getStatusCode(), null, answer.getHeaders()::getFirstHeaderStringValue);
    }

    @Override
    public void send(int number, long offset, Payload part) throws IOException {
      HttpResponse answer = put(offset, part, "*");
      answer.ignore();
      if (answer.getStatusCode() != RESUME_INCOMPLETE
          || !ObjectClient.range(0, offset + part.length())
              .equals(answer.getHeaders().getRange())) {
        throw failure(answer);
      }
    }

    @Override
    public String finish(int number, long offset, Payload part) throws IOException {
      HttpResponse answer = put(offset, part, Long.toString(offset + part.length()));
      if (!answer.isSuccessStatusCode()) {
        answer.ignore();
        throw failure(answer);
      }
      return call(() -> answer.parseAs(StorageObject.class)).getGeneration().toString();
    }

    @Override
    public void abort() throws IOException {
      client
          .getRequestFactory()
          .buildDeleteRequest(session)
          .setThrowExceptionOnExecuteError(false)
          .execute()
          .ignore();
    }
  }

  @Override
  public void delete(ObjectName key) throws IOException {
    call(() -> client.objects().delete(key.bucket(), key.name()).executeUnparsed()).ignore();
  }
}
