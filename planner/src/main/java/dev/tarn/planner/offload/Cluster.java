package dev.tarn.planner.offload;

/** A value of the setting {@code executor}, which {@link java.util.ServiceLoader} finds. */
public interface Cluster {
  /** What sends one statement's work to an address. It connects only once it has work. */
  Offloader at(String url);
}
