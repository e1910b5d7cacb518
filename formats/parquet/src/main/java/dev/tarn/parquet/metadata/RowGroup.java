package dev.tarn.parquet.metadata;

import java.util.List;

/**
 * A row group that has rows.
 *
 * @param firstRow the position of its first row in the file
 * @param chunks one for each leaf
 */
public record RowGroup(long firstRow, long rowCount, List<Chunk> chunks) {
  public Chunk chunk(Node.Leaf leaf) {
    return chunks.get(leaf.column());
  }
}
