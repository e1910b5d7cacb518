package dev.tarn.compression;

/** What a decoder throws, for {@link Decompressor} to report with the codec's name. */
final class DamagedInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The problem of an output that is too small, which need not be the input's fault. */
  static final String TOO_LONG = "it holds more bytes than are declared";

  DamagedInput(String problem) {
    super(problem, null, false, false);
  }

  static void unless(boolean sound, String problem) {
    if (!sound) {
      throw new DamagedInput(problem);
    }
  }
}
