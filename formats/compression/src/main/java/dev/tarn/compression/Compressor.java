package dev.tarn.compression;

/** Compresses whole blocks for one thread. */
public interface Compressor {
  /** The bytes past the end of the input that must be readable. */
  int SLACK = 16;

  /** The room that the output needs for an input of this length. */
  static int maxOutputLength(int inputLength) {
    return Math.addExact(inputLength, inputLength / 6 + 1024);
  }

  /** Compresses the start of one array to the start of another, and returns the length. */
  int compress(byte[] input, int length, byte[] output);
}
