package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.storage.remote.Traffic;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * A new folder in an object store, which cannot rename. Its files are written in place, beside a
 * marker that keeps readers and other writers away. Deleting the marker commits them.
 */
public final class MarkedFolder implements NewFolder {
  private static final String MARKER = "_UNFINISHED";

  private final Storage storage;
  private final String location;
  private final String marker;
  private final Queue<String> claimed = new ConcurrentLinkedQueue<>();
  private boolean kept;

  MarkedFolder(Storage storage, String location) {
    this.storage = storage;
    this.location = location;
    marker = Storage.resolve(location, MARKER);
    // A request that a cancel gave up might leave a marker that nobody owns.
    new Traffic(() -> {}).during(() -> storage.write(marker, new byte[0], NewFile.Mode.IF_ABSENT));
    try {
      // Another writer may have come and gone since the caller looked.
      if (files(storage, location).size() > 1) {
        throw NewFile.exists(Urls.shown(location));
      }
    } catch (TarnException e) {
      close();
      throw e;
    }
  }

  /**
   * The files that make a location taken. Empty folders and hidden files, which a write that has
   * failed may leave, do not.
   */
  public static List<Entry> files(Storage storage, String location) {
    return storage.walk(location, entry -> !entry.name().startsWith("."));
  }

  /** Whether an entry says that nothing in its folder, at any depth, is committed. */
  public static boolean isMarker(Entry entry) {
    return !entry.isFolder() && entry.name().equals(MARKER);
  }

  /** Whether a file is at or below the folder of a marker. */
  public static boolean hides(Entry marker, Entry file) {
    return file.location()
        .regionMatches(0, marker.location(), 0, marker.location().length() - MARKER.length());
  }

  /** Why a folder with a marker can be neither read nor written. */
  public static String explain(Entry marker) {
    return "'%s' marks a write that still runs or was killed. If it was killed, delete that folder"
        .formatted(Urls.shown(marker.location()));
  }

  @Override
  public String claim(String path) {
    String file = Storage.resolve(location, path);
    claimed.add(file);
    return file;
  }

  @Override
  public void commit(boolean replace) {
    // A delete that fails may have happened, and readers may then have the files.
    kept = true;
    try {
      storage.delete(marker);
    } catch (TarnException e) {
      throw new TarnException(
          SqlState.COMMIT_UNKNOWN,
          "All files of '%s' are written, but they count only if '%s' is gone. %s"
              .formatted(Urls.shown(location), MARKER, e.getMessage()),
          e);
    }
  }

  @Override
  public void close() {
    if (!kept) {
      storage.discard(Stream.concat(claimed.stream(), Stream.of(marker)).toList());
    }
  }
}
