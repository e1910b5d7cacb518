package dev.tarn.exec.sort;

import dev.tarn.api.column.Column;
import dev.tarn.api.type.Layout;
import dev.tarn.exec.row.RowTable;
import dev.tarn.exec.row.Workers;
import java.util.ArrayList;
import java.util.List;

/** Builds the parts of the normalized key of a table. */
final class NormalizedKey {
  private final List<KeyPart> parts = new ArrayList<>();
  private final List<KeyField> fields = new ArrayList<>();
  private int groupFields;
  private int bits;

  private NormalizedKey() {}

  /** The parts for some keys, of which the first {@code groupKeys} are group keys. */
  static List<KeyPart> parts(RowTable table, List<SortKey> keys, int groupKeys, Workers workers) {
    NormalizedKey builder = new NormalizedKey();
    for (int i = 0; i < keys.size(); i++) {
      builder.add(table.column(keys.get(i).column()), keys.get(i), i < groupKeys, workers);
    }
    builder.endWord();
    return builder.parts;
  }

  private void add(Column column, SortKey key, boolean isGroupKey, Workers workers) {
    if (column.layout() == Layout.VIEW) {
      endWord();
      parts.add(new TextPart(column, key, isGroupKey ? -1 : 0));
      return;
    }
    for (KeyField field : KeyField.of(column, key, workers)) {
      if (bits + field.bits() > Long.SIZE) {
        endWord();
      }
      fields.add(field);
      bits += field.bits();
      groupFields += isGroupKey ? 1 : 0;
    }
  }

  private void endWord() {
    if (!fields.isEmpty()) {
      parts.add(NumberPart.of(fields, groupFields));
    }
    fields.clear();
    groupFields = 0;
    bits = 0;
  }
}
