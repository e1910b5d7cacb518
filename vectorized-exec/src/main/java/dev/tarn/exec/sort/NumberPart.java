package dev.tarn.exec.sort;

import java.util.Arrays;
import java.util.List;

/** One word that holds as many fixed-size keys as their ranges allow, the first one highest. */
record NumberPart(List<KeyField> fields, long groupBits) implements KeyPart {
  /**
   * Packs fields of at most 64 bits in all, of which the first {@code groupFields} are of group
   * keys.
   */
  static NumberPart of(List<KeyField> fields, int groupFields) {
    int orderBits = fields.stream().skip(groupFields).mapToInt(KeyField::bits).sum();
    return new NumberPart(List.copyOf(fields), groupFields == 0 ? 0 : -1L << orderBits);
  }

  @Override
  public void load(int[] rows, int count, int depth, long[] words) {
    Arrays.fill(words, 0, count, 0);
    int shift = 0;
    for (KeyField field : fields.reversed()) {
      field.addTo(rows, count, shift, words);
      shift += field.bits();
    }
  }

  @Override
  public boolean continues(long word) {
    return false;
  }
}
