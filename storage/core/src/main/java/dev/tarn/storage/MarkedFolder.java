package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.util.List;
import java.util.Optional;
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
  private final CommitTracker tracker;
  private volatile boolean fileMayArrive;

  MarkedFolder(Storage storage, String location) {
    this.storage = storage;
    this.location = location;
    marker = Storage.resolve(location, MARKER);
    tracker = new CommitTracker(location);
    // If a cancel abandoned this request, it might still create a marker that nobody would remove.
    Task.runToEnd(() -> storage.write(marker, new byte[0], NewFile.Mode.IF_ABSENT));
    try {
      // Another writer may have filled the folder since the caller checked that it was empty.
      if (files(storage, location).size() > 1) {
        throw NewFile.exists(Urls.shown(location));
      }
    } catch (TarnException e) {
      close();
      throw e;
    }
  }

  /**
   * The files that make a location count as occupied. Empty folders and hidden files are ignored,
   * since a failed write may leave them.
   */
  public static List<Entry> files(Storage storage, String location) {
    return storage.walk(location, entry -> !entry.name().startsWith("."));
  }

  /** Whether an entry says that nothing in its folder, at any depth, is committed. */
  public static boolean isMarker(Entry entry) {
    return !entry.isFolder() && entry.name().equals(MARKER);
  }

  /** The marker in a folder, if it has one and the engine may look there. */
  public static Optional<Entry> findMarker(Storage storage, String folder) {
    try {
      return Optional.ofNullable(storage.find(Storage.resolve(folder, MARKER)));
    } catch (TarnException e) {
      if (e.state() != SqlState.ACCESS_DENIED) {
        throw e;
      }
      return Optional.empty();
    }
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
  public void finishFile(Runnable step) {
    CommitTracker file = new CommitTracker(location);
    try {
      file.attempt(step, CommitTracker::outcomeOfFile);
    } finally {
      if (file.outcome() == CommitOutcome.UNKNOWN) {
        fileMayArrive = true;
      }
    }
  }

  /**
   * If the delete fails and the marker is still there, the outcome is unknown: the request may
   * arrive later.
   */
  @Override
  public void commit(boolean replace) {
    tracker.run(
        () ->
            tracker.attempt(
                () -> storage.delete(marker),
                _ -> storage.find(marker) == null ? CommitOutcome.APPLIED : CommitOutcome.UNKNOWN));
  }

  /**
   * Keeps the marker if an upload may still complete. Without it, readers would take that file for
   * the whole folder.
   */
  @Override
  public void close() {
    if (tracker.outcome() == CommitOutcome.NOT_APPLIED) {
      storage.discard(
          Stream.concat(claimed.stream(), fileMayArrive ? Stream.empty() : Stream.of(marker))
              .toList());
    }
  }
}
