package dev.tarn.remote.spark;

import dev.tarn.planner.offload.Cluster;
import dev.tarn.planner.offload.Offloader;

/** {@code SET executor = 'spark'}. */
public final class SparkCluster implements Cluster {
  @Override
  public Offloader at(String url) {
    return new SparkEngine(url);
  }
}
