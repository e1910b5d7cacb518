package dev.tarn.planner.logical;

import java.util.List;

/** Skips {@code offset} rows, and returns at most {@code count} of the rest. */
public final class Limit extends Rel {
  /** The count that sets no limit. */
  public static final long NONE = Long.MAX_VALUE;

  private final long offset;
  private final long count;

  public Limit(Rel input, long offset, long count) {
    super(List.of(input), input.outputs());
    this.offset = offset;
    this.count = count;
  }

  public long offset() {
    return offset;
  }

  public long count() {
    return count;
  }

  /** How many input rows are enough. */
  public long end() {
    return count > NONE - offset ? NONE : offset + count;
  }

  @Override
  public List<Rex> expressions() {
    return List.of();
  }

  @Override
  public Rel rebuild(List<Rel> inputs, Rewriter rewriter) {
    return new Limit(inputs.getFirst(), offset, count);
  }
}
