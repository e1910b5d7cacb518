package dev.tarn.lake;

import java.util.List;

/** One table format, for one engine. Any thread may call it. */
public interface LakeFormat {
  /** The newest snapshot, or the one that the call travels to. */
  TableSnapshot open(LakeCall call);

  /** The commits that the table still records, oldest first. */
  List<Commit> history(LakeCall call);
}
