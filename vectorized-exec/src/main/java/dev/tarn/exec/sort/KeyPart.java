package dev.tarn.exec.sort;

/**
 * A stretch of the normalized key, which is read as unsigned 64-bit words that compare as the rows
 * do. A sort makes a row's next word only when the row ties with another on all before it, so long
 * keys cost only what it takes to tell rows apart.
 */
sealed interface KeyPart permits NumberPart, TextPart {
  /** Writes the word at {@code depth} for each of the first {@code count} rows. */
  void load(int[] rows, int count, int depth, long[] words);

  /** Whether rows that tie on this word have another in this part. */
  boolean continues(long word);

  /** The bits of a word that belong to group keys. */
  long groupBits();

  /**
   * What separates two neighbours whose words differ in the given bits, as {@link RowOrder} says.
   */
  static byte boundary(long difference, long groupBits) {
    return (difference & groupBits) != 0 ? RowOrder.NEW_GROUP : RowOrder.NEW_VALUE;
  }
}
