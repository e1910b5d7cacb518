package dev.tarn.api.type;

/** The types that have no parameters. */
public enum ScalarType implements Type {
  /** The type of a bare NULL. */
  NULL(Layout.LONG),
  /** 0 or 1. */
  BOOLEAN(Layout.LONG),
  TINYINT(Layout.LONG),
  SMALLINT(Layout.LONG),
  INTEGER(Layout.LONG),
  BIGINT(Layout.LONG),
  HUGEINT(Layout.INT128),
  /** A 32-bit floating-point number. Columns store it as a double. */
  REAL(Layout.DOUBLE),
  DOUBLE(Layout.DOUBLE),
  /** UTF-8. */
  VARCHAR(Layout.VIEW),
  BINARY(Layout.VIEW),
  /** JSON text in UTF-8. */
  JSON(Layout.VIEW),
  /**
   * Stored as 128 bits with the highest bit flipped, so that comparing them as a signed number
   * orders UUIDs like their text.
   */
  UUID(Layout.INT128),
  /** Days since 1970-01-01, within 32 bits. */
  DATE(Layout.LONG),
  /** Microseconds since midnight. */
  TIME(Layout.LONG),
  /** Nanoseconds since midnight. */
  TIME_NS(Layout.LONG),
  /** Microseconds since 1970-01-01 00:00, in no zone. */
  TIMESTAMP(Layout.LONG),
  /** Nanoseconds since 1970-01-01 00:00, in no zone. */
  TIMESTAMP_NS(Layout.LONG),
  /** Microseconds since 1970-01-01 00:00 UTC. */
  TIMESTAMPTZ(Layout.LONG),
  /** Nanoseconds since 1970-01-01 00:00 UTC. */
  TIMESTAMPTZ_NS(Layout.LONG),
  /** Months (low half) and days (high half) in the low word, and microseconds in the high word. */
  INTERVAL(Layout.INT128);

  private final Layout layout;

  ScalarType(Layout layout) {
    this.layout = layout;
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public boolean isWide() {
    return this == HUGEINT;
  }

  public boolean isInteger() {
    return this == TINYINT
        || this == SMALLINT
        || this == INTEGER
        || this == BIGINT
        || this == HUGEINT;
  }
}
