package dev.tarn.exec.hash;

import java.util.Arrays;

/**
 * Estimates how many different hashes it saw, to about 6% once they are in the thousands. The more
 * hashes a partition has, the smaller is the least of them.
 */
final class DistinctEstimate {
  private final long[] least = new long[PartitionedBlock.PARTITIONS];

  DistinctEstimate() {
    Arrays.fill(least, Long.MAX_VALUE);
  }

  void add(long hash) {
    int partition = PartitionedBlock.partition(hash);
    long rest = (hash << PartitionedBlock.BITS) >>> 1;
    if (rest < least[partition]) {
      least[partition] = rest;
    }
  }

  long count() {
    double fractions = 0;
    for (long rest : least) {
      fractions += rest * 0x1p-63;
    }
    return (long) (least.length * (least.length - 1.0) / fractions);
  }
}
