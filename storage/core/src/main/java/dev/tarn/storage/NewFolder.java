package dev.tarn.storage;

/**
 * A folder that is being filled. Readers get all of its files from {@link #commit} on, and none
 * before. Closing it before that discards them.
 */
public interface NewFolder extends AutoCloseable {
  /**
   * Starts a folder. An object store cannot replace one, so there the location must hold no files.
   */
  static NewFolder start(Storage storage, String location) {
    return Urls.isRemote(location)
        ? new MarkedFolder(storage, location)
        : new StagedFolder(storage, location);
  }

  /**
   * The location at which to write the file that is to have a path in the folder. Any thread may
   * call it.
   */
  String claim(String path);

  /** Runs the step that finishes a claimed file. Any thread may call it. */
  default void finishFile(Runnable step) {
    step.run();
  }

  /** Makes the files visible. With {@code replace}, they take the place of a local folder's. */
  void commit(boolean replace);

  @Override
  void close();
}
