package dev.tarn.parquet.encoding;

/** Where the wanted values of one batch lie in a page. One thread reuses it for all its columns. */
public final class Extents {
  final int[] starts;
  final int[] lengths;

  public Extents(int capacity) {
    starts = new int[capacity];
    lengths = new int[capacity];
  }
}
