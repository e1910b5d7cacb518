package dev.tarn.exec.sort;

/** One column of an order. Where NULLs go does not depend on the direction. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {
  /** SQL's default: ascending, with NULL above every value. */
  public static SortKey ascending(int column) {
    return new SortKey(column, false, false);
  }

  /** The same order on another column. */
  public SortKey on(int otherColumn) {
    return new SortKey(otherColumn, descending, nullsFirst);
  }
}
