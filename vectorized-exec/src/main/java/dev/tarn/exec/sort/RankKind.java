package dev.tarn.exec.sort;

/** How ties count towards a rank. */
public enum RankKind {
  /** Each row has its own rank. */
  ROW_NUMBER,
  /** Ties share a rank, and leave a gap after it. */
  RANK,
  /** Ties share a rank, and leave no gap. */
  DENSE_RANK
}
