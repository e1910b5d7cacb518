package dev.tarn.exec.sort;

/**
 * A section of the normalized key. It is read as unsigned 64-bit words that compare in the same
 * order as the rows. A sort computes a row's next word only if the row ties with another on all
 * earlier words, so only as much of a long key is read as is needed to tell rows apart.
 */
sealed interface KeyPart permits NumberPart, TextPart {
  /** Writes the word at {@code depth} for each of the first {@code count} rows. */
  void load(int[] rows, int count, int depth, long[] words);

  /** Whether rows that tie on this word have another in this part. */
  boolean continues(long word);

  /** The bits of a word that belong to group keys. */
  long groupBits();

  /**
   * The kind of {@link RowOrder} boundary between two adjacent rows whose words differ in the given
   * bits.
   */
  static byte boundary(long difference, long groupBits) {
    return (difference & groupBits) != 0 ? RowOrder.NEW_GROUP : RowOrder.NEW_VALUE;
  }
}
