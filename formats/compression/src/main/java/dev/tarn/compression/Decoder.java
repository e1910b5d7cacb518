package dev.tarn.compression;

/** One compression format. */
interface Decoder {
  /**
   * Decodes all of the input.
   *
   * @throws DamagedInput or {@link IndexOutOfBoundsException} if the input is damaged
   */
  void decode(InputWindow input, OutputWindow output);

  /** How many of the latest output bytes the output window should keep for back-references. */
  default int history() {
    return 1 << 16;
  }
}
