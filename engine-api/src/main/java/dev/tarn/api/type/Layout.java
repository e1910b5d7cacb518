package dev.tarn.api.type;

/**
 * How a flat column holds its values. Every slot is 8 or 16 bytes, so a few kernels serve all SQL
 * types and a new query finds them already compiled.
 */
public enum Layout {
  /** A signed 64-bit integer. */
  LONG(1),
  /** An IEEE 754 double. */
  DOUBLE(1),
  /** 128 bits: the low word, then the high word. */
  INT128(2),
  /** An Arrow string view. */
  VIEW(2),
  /** The offset (low half) and the length (high half) of a run of rows in the one child column. */
  LIST(1),
  /** No slot: each field is a child column with the same rows. */
  STRUCT(0);

  private final int words;

  Layout(int words) {
    this.words = words;
  }

  /** The size of a slot in 64-bit words. */
  public int words() {
    return words;
  }

  /** The size of a slot in bytes. */
  public int bytes() {
    return words * Long.BYTES;
  }
}
