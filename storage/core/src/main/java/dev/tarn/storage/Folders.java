package dev.tarn.storage;
import org.jspecify.annotations.Nullable;
import java.util.List;

/** Files and folders that can be looked up. */
public interface Folders {
  /** What is at a location, or null if nothing is. */
  @Nullable Entry find(String location);

  /** The files and folders directly in a folder, in any order. A missing folder is empty. */
  List<Entry> list(String folder);
}
