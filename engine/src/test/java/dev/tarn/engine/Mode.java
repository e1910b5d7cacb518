package dev.tarn.engine;

import java.util.Map;

/** The ways in which every SQL test runs. None may change an answer. */
public enum Mode {
  DEFAULT(Map.of()),
  UNOPTIMIZED(Map.of("optimizer", "off")),
  TINY_BATCHES(Map.of("batch_size", "3")),
  ONE_THREAD(Map.of("threads", "1")),
  SPILLING(Map.of()),
  COLLIDING_HASHES(Map.of());

  @SuppressWarnings("ImmutableEnumChecker") // Made by Map.of.
  private final Map<String, String> settings;

  Mode(Map<String, String> settings) {
    this.settings = settings;
  }

  public TestEngine open() {
    TestEngine engine = new TestEngine(settings);
    engine.pool().forceSpilling(this == SPILLING);
    if (this == COLLIDING_HASHES) {
      engine.collideHashes();
    }
    return engine;
  }
}
