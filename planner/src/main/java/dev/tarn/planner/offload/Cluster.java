package dev.tarn.planner.offload;

/**
 * A kind of compute cluster, such as Spark, that the setting {@code executor} can name.
 * Implementations are found by {@link java.util.ServiceLoader}.
 */
public interface Cluster {
  /**
   * Returns an offloader that sends one statement's work to the cluster at a URL. It connects only
   * when it has work to send.
   */
  Offloader at(String url);
}
