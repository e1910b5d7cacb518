package dev.tarn.storage.s3;

import dev.tarn.api.SqlState;
import dev.tarn.storage.remote.ObjectClient;
import dev.tarn.storage.remote.ObjectClient.ObjectInfo;
import dev.tarn.storage.remote.ObjectClient.ObjectName;
import dev.tarn.storage.remote.ObjectClient.Page;
import dev.tarn.storage.remote.Payload;
import dev.tarn.storage.remote.RejectedRequestException;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.utils.Md5Utils;

/** Sends requests to S3 and to S3-compatible stores. */
record S3Objects(S3Client client, Encryption encryption, boolean mayIgnoreConditions)
    implements ObjectClient {
  private static <T> T call(Supplier<T> request) throws IOException {
    try {
      return request.get();
    } catch (AwsServiceException refused) {
      AwsErrorDetails details = refused.awsErrorDetails();
      SdkHttpResponse answer = details == null ? null : details.sdkHttpResponse();
      throw new RejectedRequestException(
          refused.statusCode(),
          details == null ? null : details.errorCode(),
          name -> answer == null ? null : answer.firstMatchingHeader(name).orElse(null));
    } catch (SdkException | UncheckedIOException | CompletionException failure) {
      throw RejectedRequestException.unwrap(failure);
    }
  }

  @Override
  public ObjectInfo head(ObjectName key) throws IOException {
    HeadObjectResponse found =
        call(
            () ->
                client.headObject(
                    request ->
                        request
                            .bucket(key.bucket())
                            .key(key.name())
                            .sseCustomerAlgorithm(encryption.customerAlgorithm())
                            .sseCustomerKey(encryption.customerKey())
                            .sseCustomerKeyMD5(encryption.customerKeyMd5())));
    return new ObjectInfo(
        key.name(),
        found.contentLength(),
        found.lastModified(),
        ObjectClient.unquoted(found.eTag()),
        found.metadata().getOrDefault(WRITER, ""));
  }

  @Override
  public Page list(ObjectName prefix, boolean deep, int limit, @Nullable String page)
      throws IOException {
    // XML cannot carry every name, and the SDK undoes the encoding.
    ListObjectsV2Response listed =
        call(
            () ->
                client.listObjectsV2(
                    request ->
                        request
                            .bucket(prefix.bucket())
                            .prefix(prefix.name())
                            .delimiter(deep ? null : "/")
                            .maxKeys(limit)
                            .continuationToken(page)
                            .encodingType(EncodingType.URL)));
    if (listed.isTruncated() == null) {
      throw new EOFException();
    } else if (listed.isTruncated() && listed.nextContinuationToken() == null) {
      throw new RejectedRequestException(SqlState.IO_ERROR, "the server's listing is incomplete");
    }
    return new Page(
        listed.contents().stream()
            .map(
                object ->
                    new ObjectInfo(
                        object.key(),
                        object.size(),
                        object.lastModified(),
                        ObjectClient.unquoted(object.eTag()),
                        ""))
            .toList(),
        listed.commonPrefixes().stream().map(CommonPrefix::prefix).toList(),
        listed.isTruncated() ? listed.nextContinuationToken() : null);
  }

  @Override
  public Source get(ObjectName key, long offset, long length, OutputStream target)
      throws IOException {
    try (ResponseInputStream<GetObjectResponse> body =
        call(
            () ->
                client.getObject(
                    request ->
                        request
                            .bucket(key.bucket())
                            .key(key.name())
                            .range(ObjectClient.range(offset, length))
                            .sseCustomerAlgorithm(encryption.customerAlgorithm())
                            .sseCustomerKey(encryption.customerKey())
                            .sseCustomerKeyMD5(encryption.customerKeyMd5())))) {
      Source source = Source.of(body.response().contentRange(), offset, body.response().eTag());
      body.transferTo(target);
      return source;
    } catch (SdkException | IllegalStateException failure) {
      throw RejectedRequestException.unwrap(failure);
    }
  }

  private static RequestBody body(Payload bytes) {
    return RequestBody.fromContentProvider(bytes::open, bytes.length(), "application/octet-stream");
  }

  /**
   * A bucket with Object Lock requires a checksum for each upload. Content-MD5 is used because
   * S3-compatible stores support it too.
   */
  private static String checksum(Payload bytes) throws IOException {
    return Md5Utils.md5AsBase64(bytes.open());
  }

  @Override
  public String put(ObjectName key, Payload bytes, boolean ifAbsent, String writer)
      throws IOException {
    String checksum = checksum(bytes);
    return ObjectClient.unquoted(
        call(() ->
                client.putObject(
                    request ->
                        request
                            .bucket(key.bucket())
                            .key(key.name())
                            .metadata(Map.of(WRITER, writer))
                            .serverSideEncryption(encryption.method())
                            .ssekmsKeyId(encryption.kmsKey())
                            .sseCustomerAlgorithm(encryption.customerAlgorithm())
                            .sseCustomerKey(encryption.customerKey())
                            .sseCustomerKeyMD5(encryption.customerKeyMd5())
                            .ifNoneMatch(ifAbsent ? "*" : null)
                            .contentMD5(checksum),
                    body(bytes)))
            .eTag());
  }

  @Override
  public Upload begin(ObjectName key, boolean ifAbsent, String writer) throws IOException {
    String id =
        call(() ->
                client.createMultipartUpload(
                    request ->
                        request
                            .bucket(key.bucket())
                            .key(key.name())
                            .metadata(Map.of(WRITER, writer))
                            .serverSideEncryption(encryption.method())
                            .ssekmsKeyId(encryption.kmsKey())
                            .sseCustomerAlgorithm(encryption.customerAlgorithm())
                            .sseCustomerKey(encryption.customerKey())
                            .sseCustomerKeyMD5(encryption.customerKeyMd5())))
            .uploadId();
    Map<Integer, CompletedPart> parts = new ConcurrentSkipListMap<>();
    return new Upload() {
      @Override
      public void send(int number, long offset, Payload part) throws IOException {
        String checksum = checksum(part);
        String etag =
            call(() ->
                    client.uploadPart(
                        request ->
                            request
                                .bucket(key.bucket())
                                .key(key.name())
                                .uploadId(id)
                                .partNumber(number)
                                .contentMD5(checksum)
                                .sseCustomerAlgorithm(encryption.customerAlgorithm())
                                .sseCustomerKey(encryption.customerKey())
                                .sseCustomerKeyMD5(encryption.customerKeyMd5()),
                        body(part)))
                .eTag();
        parts.put(number, CompletedPart.builder().partNumber(number).eTag(etag).build());
      }

      @Override
      public String finish(int number, long offset, Payload part) throws IOException {
        if (!parts.containsKey(number)) {
          send(number, offset, part);
        }
        return ObjectClient.unquoted(
            call(() ->
                    client.completeMultipartUpload(
                        request ->
                            request
                                .bucket(key.bucket())
                                .key(key.name())
                                .uploadId(id)
                                .multipartUpload(upload -> upload.parts(parts.values()))
                                .sseCustomerAlgorithm(encryption.customerAlgorithm())
                                .sseCustomerKey(encryption.customerKey())
                                .sseCustomerKeyMD5(encryption.customerKeyMd5())
                                .ifNoneMatch(ifAbsent ? "*" : null)))
                .eTag());
      }

      @Override
      public void abort() throws IOException {
        call(
            () ->
                client.abortMultipartUpload(
                    request -> request.bucket(key.bucket()).key(key.name()).uploadId(id)));
      }
    };
  }

  @Override
  public void delete(ObjectName key) throws IOException {
    call(() -> client.deleteObject(request -> request.bucket(key.bucket()).key(key.name())));
  }
}
