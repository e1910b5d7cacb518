package dev.tarn.exec.window;

/**
 * The position of one worker's current batch among the sorted rows, with the partition and the
 * peers of each of its rows.
 */
final class BatchPosition {
  private final WindowRows rows;
  private final RowRanges partitions;
  private final RowRanges peers;
  private boolean peersFound;
  private int from;
  private int count;

  BatchPosition(WindowRows rows) {
    this.rows = rows;
    partitions = new RowRanges(rows.batchSize());
    peers = new RowRanges(rows.batchSize());
  }

  void moveTo(int firstRow, int rowCount) {
    from = firstRow;
    count = rowCount;
    peersFound = false;
    rows.partitions().enclose(from, count, partitions.starts(), partitions.ends());
  }

  /** The batch's first row. */
  int from() {
    return from;
  }

  int count() {
    return count;
  }

  RowRanges partitions() {
    return partitions;
  }

  /** Each row's peers, for a function that has asked for {@link WindowRows#peers}. */
  RowRanges peers(MarkedRows peerStarts) {
    if (!peersFound) {
      peerStarts.enclose(from, count, peers.starts(), peers.ends());
      peersFound = true;
    }
    return peers;
  }
}
