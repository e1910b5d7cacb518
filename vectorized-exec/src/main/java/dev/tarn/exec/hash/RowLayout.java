package dev.tarn.exec.hash;

import dev.tarn.api.type.Layout;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.exec.row.SlotForm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * The positions of some columns' values in a row of 64-bit words. Small values and NULL flags share
 * words.
 *
 * <p>A row of keys has three parts. First come the words that can be compared bit for bit. Word 0
 * has the hash, in all but its lowest bits. Then come the views of strings. Last come the original
 * values of keys whose key form loses information, such as the sign of -0.0. Those are not
 * compared.
 */
public final class RowLayout {
  /** The bits of word 0 below the hash. */
  static final int SPARE_BITS = 16;

  /** A run of bits within a word, or two whole words. */
  record BitField(int word, int shift, int bits) {
    long mask() {
      return bits >= Long.SIZE ? -1 : (1L << bits) - 1;
    }
  }

  final List<Type> types;
  final BitField[] values;

  /** Where to read each value back: its place in {@link #values}, or in the last part. */
  final BitField[] exact;

  /** Empty if there are no NULLs. */
  final BitField[] nullFlags;

  final int plainWords;

  /** The first word of each view. The first {@link #comparedViews} are parts of the key. */
  final int[] viewWords;

  final int comparedViews;

  private final List<Integer> views = new ArrayList<>();
  private int words;
  private int openWord;
  private int openBits;
  private int openLimit;

  private RowLayout(List<Type> types, boolean keyed, boolean nullable) {
    this.types = types;
    if (keyed) {
      words = 1;
      openLimit = SPARE_BITS;
    }
    nullFlags = new BitField[nullable ? types.size() : 0];
    Arrays.setAll(nullFlags, _ -> place(1));
    values = new BitField[types.size()];
    for (int bits : new int[] {2, Integer.SIZE, Long.SIZE, 2 * Long.SIZE}) {
      placeValues(type -> !isView(type) && bits(type) == bits);
    }
    plainWords = words;
    placeValues(RowLayout::isView);
    comparedViews = views.size();
    exact = new BitField[types.size()];
    Arrays.setAll(
        exact, i -> !keyed || types.get(i).equalMeansSame() ? values[i] : place(types.get(i)));
    viewWords = views.stream().mapToInt(Integer::intValue).toArray();
  }

  public static RowLayout ofKeys(List<Type> types) {
    return new RowLayout(types, true, true);
  }

  /** Rows that are only stored, and have no hash. */
  public static RowLayout ofValues(List<Type> types, boolean nullable) {
    return new RowLayout(types, false, nullable);
  }

  public int words() {
    return words;
  }

  private void placeValues(Predicate<Type> wanted) {
    for (int i = 0; i < values.length; i++) {
      if (wanted.test(types.get(i))) {
        values[i] = place(types.get(i));
      }
    }
  }

  private BitField place(Type type) {
    if (isView(type)) {
      views.add(words);
    }
    return place(bits(type));
  }

  private BitField place(int bits) {
    if (bits >= Long.SIZE) {
      words += bits / Long.SIZE;
      return new BitField(words - (bits / Long.SIZE), 0, bits);
    }
    if (openBits + bits > openLimit) {
      openWord = words++;
      openBits = 0;
      openLimit = Long.SIZE;
    }
    openBits += bits;
    return new BitField(openWord, openBits - bits, bits);
  }

  private static boolean isView(Type type) {
    return SlotForm.slotType(type).layout() == Layout.VIEW;
  }

  /** The bits that hold every value of a type as a signed number. */
  private static int bits(Type type) {
    return switch (type) {
      case ScalarType.NULL, ScalarType.BOOLEAN -> 2;
      case ScalarType.TINYINT, ScalarType.SMALLINT, ScalarType.INTEGER, ScalarType.DATE ->
          Integer.SIZE;
      default -> SlotForm.slotType(type).layout().words() * Long.SIZE;
    };
  }
}
