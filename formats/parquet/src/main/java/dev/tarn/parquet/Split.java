package dev.tarn.parquet;

import dev.tarn.parquet.metadata.Footer;
import dev.tarn.parquet.metadata.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * The unit of work of a scan. A file's row groups are divided into {@code parts} equal ranges, of
 * which the split takes number {@code part}. The rows of each of those groups are divided into
 * {@code pieces} equal ranges, of which it takes number {@code piece}.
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
