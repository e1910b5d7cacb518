package dev.tarn.storage;

/** What is known about whether a commit has changed its table or folder. */
public enum CommitOutcome {
  /** Readers see the change. The statement succeeds, whatever fails afterwards. */
  APPLIED,
  /** The change has not happened and never will. Only this outcome allows deleting its files. */
  NOT_APPLIED,
  /** The change may have happened, or may still happen. Its files must stay. */
  UNKNOWN
}
