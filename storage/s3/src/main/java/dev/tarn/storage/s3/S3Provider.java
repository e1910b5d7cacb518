package dev.tarn.storage.s3;

import dev.tarn.storage.LocationOptions;
import dev.tarn.storage.remote.ObjectClient;
import dev.tarn.storage.remote.RejectedRequestException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Builds an S3 client from a location's options. */
public final class S3Provider implements ObjectClient.Provider {
  private static final String KEY_ID = "access_key_id";
  private static final String SECRET = "secret_access_key";
  private static final String SESSION = "session_token";

  @Override
  public List<String> schemes() {
    return List.of("s3");
  }

  @Override
  public ObjectClient open(LocationOptions options) {
    options.declare(
        List.of("endpoint", "region", "path_style", Encryption.TYPE, Encryption.KEY),
        List.of(KEY_ID, SECRET, SESSION));
    URI endpoint = options.endpoint();
    AwsCredentialsProvider credentials = credentials(options);
    Encryption encryption = Encryption.of(options);
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClient(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(options.timeout())
                    .socketTimeout(options.timeout())
                    .build())
            .overrideConfiguration(
                override -> override.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .credentialsProvider(credentials)
            .region(region(options))
            .crossRegionAccessEnabled(endpoint == null)
            .forcePathStyle(options.flag("path_style", endpoint != null))
            // Many S3-compatible stores support neither trailing checksums nor chunked signing.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(
                service -> service.chunkedEncodingEnabled(false).expectContinueEnabled(false));
    if (endpoint != null) {
      builder.endpointOverride(endpoint);
    }
    S3Client client = builder.build();
    return new S3Objects(
        client, encryption, client.serviceClientConfiguration().endpointOverride().isPresent());
  }

  /**
   * Amazon redirects to a bucket's region, so the slow look-up in the machine's metadata is left
   * out.
   */
  private static Region region(LocationOptions options) {
    String name = options.text("region");
    if (name == null) {
      return new AwsRegionProviderChain(
              new SystemSettingsRegionProvider(),
              new AwsProfileRegionProvider(),
              () -> Region.US_EAST_1)
          .getRegion();
    } else if (!name.matches("[\\w-]+")) {
      throw options.invalid("needs a region such as 'eu-west-1'");
    }
    return Region.of(name);
  }

  private static AwsCredentialsProvider credentials(LocationOptions options) {
    if (options.isAnonymous()) {
      return AnonymousCredentialsProvider.create();
    } else if (options.refreshes()) {
      return () -> given(options);
    } else if (options.hasCredentials()) {
      return StaticCredentialsProvider.create(given(options));
    }
    DefaultCredentialsProvider usual = DefaultCredentialsProvider.builder().build();
    return () -> {
      try {
        return usual.resolveCredentials();
      } catch (SdkClientException _) {
        throw new UncheckedIOException(RejectedRequestException.noCredentials());
      }
    };
  }

  private static AwsCredentials given(LocationOptions options) {
    Map<String, String> values = options.credentials();
    String id = values.get(KEY_ID);
    String secret = values.get(SECRET);
    String session = values.get(SESSION);
    if (id == null || secret == null || secret.isBlank()) {
      throw options.invalid("needs both " + KEY_ID + " and " + SECRET);
    }
    return session == null || session.isEmpty()
        ? AwsBasicCredentials.create(options.forHeader(KEY_ID, id), secret)
        : AwsSessionCredentials.create(
            options.forHeader(KEY_ID, id), secret, options.forHeader(SESSION, session));
  }
}
