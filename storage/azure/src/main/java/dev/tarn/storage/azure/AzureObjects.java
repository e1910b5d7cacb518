package dev.tarn.storage.azure;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.http.rest.Response;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.BlockBlobItem;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobCommitBlockListOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.options.BlockBlobStageBlockOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import dev.tarn.storage.remote.ObjectClient;
import dev.tarn.storage.remote.ObjectClient.ObjectInfo;
import dev.tarn.storage.remote.ObjectClient.ObjectName;
import dev.tarn.storage.remote.ObjectClient.Page;
import dev.tarn.storage.remote.Payload;
import dev.tarn.storage.remote.RejectedRequestException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends requests to Azure's Blob API, which also serves accounts with a hierarchical namespace. */
record AzureObjects(Containers containers) implements ObjectClient {
  private static final HttpHeaderName VERSION = HttpHeaderName.fromString("x-ms-version");
  private static final HttpHeaderName RANGE = HttpHeaderName.fromString("x-ms-range");
  private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

  private static <T> T call(Supplier<T> request) throws IOException {
    try {
      return request.get();
    } catch (BlobStorageException refused) {
      boolean taken = BlobErrorCode.BLOB_ALREADY_EXISTS.equals(refused.getErrorCode());
      throw new RejectedRequestException(
          taken ? 412 : refused.getStatusCode(),
          Objects.toString(refused.getErrorCode(), null),
          headers(refused.getResponse()));
    } catch (ClientAuthenticationException _) {
      throw RejectedRequestException.noCredentials();
    } catch (RuntimeException failure) {
      throw RejectedRequestException.unwrap(failure);
    }
  }

  private static Function<String, @Nullable String> headers(HttpResponse answer) {
    return name -> answer.getHeaderValue(HttpHeaderName.fromString(name));
  }

  @Override
  public void close() {
    containers.close();
  }

  private BlockBlobClient blob(ObjectName key) {
    return containers.of(key.bucket()).getBlobClient(key.name()).getBlockBlobClient();
  }

  @Override
  public ObjectInfo head(ObjectName key) throws IOException {
    BlobProperties found = call(() -> blob(key).getProperties());
    return new ObjectInfo(
        key.name(),
        found.getBlobSize(),
        found.getLastModified().toInstant(),
        ObjectClient.unquoted(found.getETag()),
        found.getMetadata().getOrDefault(WRITER, ""));
  }

  @Override
  public Page list(ObjectName prefix, boolean deep, int limit, @Nullable String page)
      throws IOException {
    ListBlobsOptions wanted =
        new ListBlobsOptions()
            .setPrefix(prefix.name())
            .setMaxResultsPerPage(limit)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    BlobContainerClient container = containers.of(prefix.bucket());
    PagedResponse<BlobItem> listed =
        call(
            () -> {
              PagedIterable<BlobItem> all =
                  deep
                      ? container.listBlobs(wanted, null)
                      : container.listBlobsByHierarchy("/", wanted, null);
              return (page == null ? all.iterableByPage() : all.iterableByPage(page))
                  .iterator()
                  .next();
            });
    List<ObjectInfo> objects = new ArrayList<>();
    List<String> folders = new ArrayList<>();
    for (BlobItem item : listed.getValue()) {
      if (Boolean.TRUE.equals(item.isPrefix())) {
        folders.add(item.getName());
      } else if (item.getMetadata() != null && item.getMetadata().containsKey("hdi_isfolder")) {
        folders.add(item.getName() + "/");
      } else {
        BlobItemProperties object = item.getProperties();
        objects.add(
            new ObjectInfo(
                item.getName(),
                object.getContentLength(),
                object.getLastModified().toInstant(),
                ObjectClient.unquoted(object.getETag()),
                ""));
      }
    }
    return new Page(objects, folders, listed.getContinuationToken());
  }

  /** The SDK's own download is asynchronous, and starts threads of Reactor's that never end. */
  @Override
  public Source get(ObjectName key, long offset, long length, OutputStream target)
      throws IOException {
    BlockBlobClient blob = call(() -> blob(key));
    HttpRequest request =
        new HttpRequest(HttpMethod.GET, blob.getBlobUrl())
            // A shared key's signature needs a length.
            .setHeader(HttpHeaderName.CONTENT_LENGTH, "0")
            .setHeader(VERSION, blob.getServiceVersion().getVersion())
            .setHeader(RANGE, ObjectClient.range(offset, length));
    try (HttpResponse answer = call(() -> blob.getHttpPipeline().sendSync(request, Context.NONE));
        InputStream body = answer.getBodyAsInputStreamSync()) {
      if (answer.getStatusCode() != 200 && answer.getStatusCode() != 206) {
        throw new RejectedRequestException(
            answer.getStatusCode(), answer.getHeaderValue(ERROR_CODE), headers(answer));
      }
      Source source =
          Source.of(
              answer.getHeaderValue(HttpHeaderName.CONTENT_RANGE),
              offset,
              answer.getHeaderValue(HttpHeaderName.ETAG));
      body.transferTo(target);
      return source;
    }
  }

  private static BlobRequestConditions conditions(boolean ifAbsent) {
    return new BlobRequestConditions().setIfNoneMatch(ifAbsent ? "*" : null);
  }

  @Override
  public String put(ObjectName key, Payload bytes, boolean ifAbsent, String writer)
      throws IOException {
    BlockBlobSimpleUploadOptions upload =
        new BlockBlobSimpleUploadOptions(body(bytes))
            .setMetadata(Map.of(WRITER, writer))
            .setRequestConditions(conditions(ifAbsent));
    return version(call(() -> blob(key).uploadWithResponse(upload, null, Context.NONE)));
  }

  /** Given a bare stream, the SDK would copy all of it to the heap. */
  private static BinaryData body(Payload bytes) {
    return BinaryData.fromStream(bytes.open(), bytes.length());
  }

  private static String version(Response<BlockBlobItem> written) {
    return ObjectClient.unquoted(written.getValue().getETag());
  }

  /** Block ids include the writer's id, so that two writers of one name cannot mix their blocks. */
  @Override
  public Upload begin(ObjectName key, boolean ifAbsent, String writer) {
    return new Upload() {
      private String block(int number) {
        return Base64.getEncoder()
            .encodeToString(
                String.format(Locale.ROOT, "%s%06d", writer, number)
                    .getBytes(StandardCharsets.US_ASCII));
      }

      @Override
      public void send(int number, long offset, Payload part) throws IOException {
        call(
            () ->
                blob(key)
                    .stageBlockWithResponse(
                        new BlockBlobStageBlockOptions(block(number), body(part)),
                        null,
                        Context.NONE));
      }

      @Override
      public String finish(int number, long offset, Payload part) throws IOException {
        send(number, offset, part);
        BlockBlobCommitBlockListOptions blocks =
            new BlockBlobCommitBlockListOptions(
                    IntStream.rangeClosed(1, number).mapToObj(this::block).toList())
                .setMetadata(Map.of(WRITER, writer))
                .setRequestConditions(conditions(ifAbsent));
        return version(
            call(() -> blob(key).commitBlockListWithResponse(blocks, null, Context.NONE)));
      }

      // Azure has no request for this, and discards uncommitted blocks by itself.
      @Override
      public void abort() {}
    };
  }

  @Override
  public void delete(ObjectName key) throws IOException {
    call(() -> blob(key).deleteWithResponse(null, null, null, Context.NONE));
  }
}
