package dev.tarn.parquet;

import dev.tarn.parquet.metadata.Footer;
import dev.tarn.parquet.metadata.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * A share of one file. Of {@code parts} equal shares of its row groups it takes the one numbered
 * {@code part}, and of each of those groups one of {@code pieces} equal shares of the rows.
 *
 * @param footer null if it has not been read yet
 */
record Split(int file, @Nullable Footer footer, int part, int parts, int piece, int pieces) {
  Split with(Footer known) {
    return new Split(file, known, part, parts, piece, pieces);
  }

  int firstGroup(int groups) {
    return (int) ((long) groups * part / parts);
  }

  int endGroup(int groups) {
    return (int) ((long) groups * (part + 1) / parts);
  }

  RowRange rows(RowGroup group) {
    return new RowRange(group.rowCount() * piece / pieces, group.rowCount() * (piece + 1) / pieces);
  }
}
