package dev.tarn.compression;

/**
 * Thrown by a decoder for corrupt input. {@link Decompressor} turns it into an error that names the
 * codec.
 */
final class DamagedInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  /**
   * The message for an output buffer that is too small, which does not always mean that the input
   * is corrupt.
   */
  static final String TOO_LONG = "it holds more bytes than are declared";

  DamagedInput(String problem) {
    super(problem, null, false, false);
  }

  static void check(boolean valid, String problem) {
    if (!valid) {
      throw new DamagedInput(problem);
    }
  }
}
