package dev.tarn.storage.s3;

import dev.tarn.storage.LocationOptions;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * The headers that ask S3 to encrypt a location's objects. Those that are null are not sent.
 *
 * @param method for a key that the store keeps. It and {@code kmsKey} go with the request that
 *     creates an object.
 * @param customerAlgorithm for a key that the client keeps. It, the key and the key's digest go
 *     with every request that reads or writes an object.
 */
record Encryption(
    @Nullable String method,
    @Nullable String kmsKey,
    @Nullable String customerAlgorithm,
    @Nullable String customerKey,
    @Nullable String customerKeyMd5) {
  static final String TYPE = "sse_type";
  static final String KEY = "sse_key";

  private static final String AES_256 = "AES256";

  static Encryption of(LocationOptions options) {
    String type = Objects.requireNonNullElse(options.text(TYPE), "none").toLowerCase(Locale.ROOT);
    String given = options.text(KEY);
    String key = given == null ? null : options.forHeader(KEY, given);
    if (key != null && (type.equals("none") || type.equals("s3"))) {
      throw options.invalid("takes %s only if %s is kms, dsse-kms or custom".formatted(KEY, TYPE));
    }
    return switch (type) {
      case "none" -> new Encryption(null, null, null, null, null);
      case "s3" -> new Encryption(AES_256, null, null, null, null);
      case "kms" -> new Encryption("aws:kms", key, null, null, null);
      case "dsse-kms" -> new Encryption("aws:kms:dsse", key, null, null, null);
      case "custom" ->
          new Encryption(null, null, AES_256, key, Md5Utils.md5AsBase64(decode(key, options)));
      default -> throw options.invalid("needs none, s3, kms, dsse-kms or custom for " + TYPE);
    };
  }

  private static byte[] decode(@Nullable String key, LocationOptions options) {
    if (key == null || !key.matches("[A-Za-z0-9+/]{43}=")) {
      throw options.invalid("needs a key of 256 bits in Base64 for " + KEY);
    }
    return Base64.getDecoder().decode(key);
  }

  /** A customer's key is a secret. */
  @Override
  public String toString() {
    return "Encryption";
  }
}
