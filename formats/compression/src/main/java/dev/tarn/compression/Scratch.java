package dev.tarn.compression;

import java.lang.ref.SoftReference;

/**
 * The heap arrays that all decoders on a thread share, so that they stay in its cache. They are in
 * use only during one call, and come to 1.5 MB at most. They are held softly, since each query that
 * waits has threads.
 */
enum Scratch {
  INPUT,
  OUTPUT,
  BLOCK,
  LITERALS;

  @SuppressWarnings({"ImmutableEnumChecker", "ThreadLocalUsage"}) // One for each constant.
  private final ThreadLocal<SoftReference<byte[]>> arrays =
      ThreadLocal.withInitial(() -> new SoftReference<>(new byte[0]));

  /** At least so many bytes, with arbitrary contents. */
  byte[] take(int length) {
    byte[] array = arrays.get().get();
    if (array == null || array.length < length) {
      array = new byte[length];
      arrays.set(new SoftReference<>(array));
    }
    return array;
  }
}
