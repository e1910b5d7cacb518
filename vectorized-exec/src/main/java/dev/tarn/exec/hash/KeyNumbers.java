package dev.tarn.exec.hash;

import dev.tarn.api.column.Batch;
import dev.tarn.api.column.Column;
import dev.tarn.api.column.Values;
import dev.tarn.api.memory.Allocator;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Maps each row's key to a number. The function that assigns the numbers is called only once for
 * each distinct key. It is for one thread.
 */
public final class KeyNumbers {
  private final LookupArrays scratch = new LookupArrays(Batch.MAX_ROWS);
  private final RowEncoder encoder;
  private final GroupTable table;
  private final ToIntFunction<List<@Nullable Object>> numbering;
  private final int[] ofRow = new int[Batch.MAX_ROWS];
  private int[] ofGroup = {};

  /** Takes the function that gives a key's number, which is not negative. */
  public KeyNumbers(
      List<Type> types, ToIntFunction<List<@Nullable Object>> numbering, Allocator memory) {
    RowLayout layout = RowLayout.ofKeys(types);
    encoder = new RowEncoder(layout, memory);
    table = new GroupTable(layout, 0, new StateHeap(memory), scratch, memory);
    this.numbering = numbering;
  }

  /** Returns the number of each row's key. The array is valid until the next call. */
  public int[] of(Batch keys) {
    int[] groups = scratch.groups;
    table.find(encoder.encodeKeys(keys.columns(), keys.size(), scratch.words), groups);
    int known = ofGroup.length;
    if (table.size() > known) {
      ofGroup = Arrays.copyOf(ofGroup, 2 * table.size());
      Arrays.fill(ofGroup, known, ofGroup.length, -1);
    }
    for (int row = 0; row < keys.size(); row++) {
      if (ofGroup[groups[row]] < 0) {
        List<@Nullable Object> key = new ArrayList<>();
        for (Column column : keys.columns()) {
          key.add(Values.get(column, row));
        }
        ofGroup[groups[row]] = numbering.applyAsInt(key);
      }
      ofRow[row] = ofGroup[groups[row]];
    }
    return ofRow;
  }
}
