package dev.tarn.compression;

/** What a decoder throws, for {@link Decompressor} to report with the codec's name. */
final class DamagedInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  DamagedInput(String problem) {
    super(problem, null, false, false);
  }

  static void unless(boolean sound, String problem) {
    if (!sound) {
      throw new DamagedInput(problem);
    }
  }
}
