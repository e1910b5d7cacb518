package dev.tarn.compression;

import java.util.stream.IntStream;

/** The three numbers of a sequence, in the order of their tables, with RFC 8878's constants. */
@SuppressWarnings("ImmutableEnumChecker") // The arrays are private, and never written.
enum SequenceCode {
  LITERAL_LENGTH(
      9,
      0,
      zerosThen(16, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
      6,
      "43222222222221112222222223211111----"),
  OFFSET(8, 1, IntStream.range(0, 32).toArray(), 5, "111111222111111111111111-----"),
  MATCH_LENGTH(
      9,
      3,
      zerosThen(32, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
      6,
      "1432222221111111111111111111111111111111111111-------");

  private final int maxAccuracy;
  private final int firstValue;
  private final int[] extraBits;
  private final int predefinedAccuracy;
  private final int[] predefinedCounts;

  /** The predefined counts are a digit for each symbol, or a dash for "less than one". */
  SequenceCode(
      int maxAccuracy, int firstValue, int[] extraBits, int predefinedAccuracy, String counts) {
    this.maxAccuracy = maxAccuracy;
    this.firstValue = firstValue;
    this.extraBits = extraBits;
    this.predefinedAccuracy = predefinedAccuracy;
    predefinedCounts = counts.chars().map(count -> Character.digit(count, 10)).toArray();
  }

  private static int[] zerosThen(int zeros, int... rest) {
    int[] all = new int[zeros + rest.length];
    System.arraycopy(rest, 0, all, zeros, rest.length);
    return all;
  }

  FseTable newTable() {
    return new FseTable(maxAccuracy, firstValue, extraBits);
  }

  void setPredefined(FseTable table) {
    table.set(predefinedAccuracy, predefinedCounts);
  }
}
