package dev.tarn.storage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kind of storage, such as the local disk. {@link Storage} finds stores with {@link
 * java.util.ServiceLoader}. Any thread may call one, and its errors name the location.
 */
public interface Store {
  /** The URL schemes that it serves, in lower case. */
  List<String> schemes();

  /** What is at a location, or null if nothing is. */
  @Nullable Entry find(String location);

  /** The files and folders directly in a folder, in any order. A missing folder is empty. */
  List<Entry> list(String folder);

  /** Opens a file, or fails if it is missing or no longer has the entry's version. */
  OpenFile open(Entry file);

  /** Starts a file, and makes the folders that it needs. */
  NewFile create(String location, NewFile.Mode mode);

  /** Deletes a file or an empty folder, if there is one. */
  void delete(String location);
}
