package dev.tarn.exec.window;

/** Where the rows of one worker's current batch lie among the sorted rows. */
final class Places {
  private final WindowRows rows;
  private final Spans partitions;
  private final Spans peers;
  private boolean peersFound;
  private int from;
  private int count;

  Places(WindowRows rows) {
    this.rows = rows;
    partitions = new Spans(rows.batchSize());
    peers = new Spans(rows.batchSize());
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

  Spans partitions() {
    return partitions;
  }

  /** Each row's peers, for a function that has asked for {@link WindowRows#peers}. */
  Spans peers(MarkedRows peerStarts) {
    if (!peersFound) {
      peerStarts.enclose(from, count, peers.starts(), peers.ends());
      peersFound = true;
    }
    return peers;
  }
}
