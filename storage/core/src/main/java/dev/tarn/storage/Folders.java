package dev.tarn.storage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Files and folders that can be looked up. */
public interface Folders {
  /** What is at a location, or null if nothing is. */
  @Nullable Entry find(String location);

  /** The files and folders directly in a folder, in any order. A missing folder is empty. */
  List<Entry> list(String folder);
}
