package dev.tarn.exec.hash;

import java.util.Arrays;

/**
 * Estimates the number of distinct hashes, to within about 6% once there are thousands. It keeps
 * the smallest hash of each partition, which is smaller the more hashes the partition has.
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
