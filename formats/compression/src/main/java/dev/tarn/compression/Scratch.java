package dev.tarn.compression;

/**
 * The heap arrays that all decoders on a thread share, so that they stay in its cache. They are in
 * use only during one call, and come to 1.5 MB at most.
 */
enum Scratch {
  INPUT,
  OUTPUT,
  BLOCK,
  LITERALS;

  @SuppressWarnings({"ImmutableEnumChecker", "ThreadLocalUsage"}) // One for each constant.
  private final ThreadLocal<byte[]> arrays = ThreadLocal.withInitial(() -> new byte[0]);

  /** At least so many bytes, with arbitrary contents. */
  byte[] take(int length) {
    byte[] array = arrays.get();
    if (array.length < length) {
      array = new byte[length];
      arrays.set(array);
    }
    return array;
  }
}
