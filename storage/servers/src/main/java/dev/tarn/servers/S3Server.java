package dev.tarn.servers;

import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.nio2blob.FilesystemNio2BlobStore;

/**
 * S3Proxy in this JVM, on a free port. The folders in its root are its buckets, and their files its
 * objects.
 */
public final class S3Server implements AutoCloseable {
  public static final String KEY_ID = "dummy-key-id";
  public static final String SECRET = "dummy-secret-value";

  private final S3Proxy server;

  /** Serves a folder, to requests that are signed with {@link #KEY_ID} and {@link #SECRET}. */
  public S3Server(Path root) {
    this(root, true);
  }

  public S3Server(Path root, boolean signed) {
    // No test may look for credentials outside this machine.
    System.setProperty("aws.disableEc2Metadata", "true");
    S3Proxy.Builder builder =
        S3Proxy.builder()
            .endpoint(URI.create("http://127.0.0.1:0"))
            .blobStore(new FilesystemNio2BlobStore(root.toAbsolutePath().toString()))
            .ignoreUnknownHeaders(true)
            .stopTimeout(0);
    server =
        (signed
                ? builder.awsAuthentication(AuthenticationType.AWS_V2_OR_V4, KEY_ID, SECRET)
                : builder)
            .build();
    try {
      server.start();
    } catch (Exception e) {
      throw new IllegalStateException("S3Proxy did not start", e);
    }
  }

  public URI endpoint() {
    return URI.create("http://127.0.0.1:" + server.getPort());
  }

  /** The options of a storage location on this server, or on a proxy before it. */
  public static Map<String, String> options(URI endpoint) {
    return Map.of(
        "endpoint",
        endpoint.toString(),
        "region",
        "us-east-1",
        "access_key_id",
        KEY_ID,
        "secret_access_key",
        SECRET);
  }

  /** The statement that sends every {@code s3://} URL to this server, or to a proxy before it. */
  public static String createLocation(URI endpoint) {
    return "CREATE OR REPLACE STORAGE LOCATION s3 URL 's3://' WITH (endpoint = '%s', region = 'us-east-1', access_key_id = '%s', secret_access_key = '%s', path_style = true)"
        .formatted(endpoint, KEY_ID, SECRET);
  }

  @Override
  public void close() {
    try {
      server.stop();
    } catch (Exception e) {
      throw new IllegalStateException("S3Proxy did not stop", e);
    }
  }
}
