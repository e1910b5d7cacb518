package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A local folder that is filled under a hidden name, and then takes the place of another. No reader
 * sees a part of it.
 *
 * <p>Java cannot swap two folders in one step, so the old one is moved aside first. Only between
 * the two moves are both hidden, and whoever finds them so makes the second move. The first is thus
 * the commit, also for a writer that is killed after it.
 */
public final class StagedFolder implements NewFolder {
  private static final Pattern DISPLACED =
      Pattern.compile("(\\.tarn-[0-9a-f-]{36})\\.(.+)\\.old", Pattern.DOTALL);
  static final String STAGED = ".new";

  private final String location;
  private final Path target;
  private final WriteLock lock;
  private final Path staged;
  private final Path displaced;

  /** Prepares to fill the folder at a location, or the one that a link there leads to. */
  StagedFolder(Storage storage, String location) {
    this.location = location;
    storage.checkWritable(location);
    Path path = LocalStore.path(location).toAbsolutePath();
    try {
      target = Files.exists(path) ? path.toRealPath() : path;
      Path parent = Objects.requireNonNullElse(target.getParent(), target);
      checkWritable(storage, parent);
      storage.removeLeftovers(parent.toString());
      Files.createDirectories(parent);
      lock = WriteLock.acquire(parent);
    } catch (IOException e) {
      throw LocalStore.failure("write", location, e);
    }
    staged = lock.sibling(STAGED);
    displaced = lock.sibling("." + target.getFileName() + ".old");
    try {
      createStaged();
    } catch (IOException e) {
      close();
      throw LocalStore.failure("write", location, e);
    } catch (TarnException e) {
      close();
      throw e;
    }
  }

  /** A folder that is to replace another stays closed to all but its owner until the commit. */
  private void createStaged() throws IOException {
    FilePermissions old = FilePermissions.of(target);
    if (old == null) {
      Files.createDirectory(staged);
      return;
    }
    // This copies no files. It carries over the folder's access control lists.
    Files.copy(target, staged, StandardCopyOption.COPY_ATTRIBUTES);
    old.applyTo(staged, location);
    Objects.requireNonNull(FilePermissions.of(staged)).whileWriting().applyTo(staged, location);
  }

  private void checkWritable(Storage storage, Path beside) {
    try {
      storage.checkWritable(beside.toString());
    } catch (TarnException e) {
      throw new TarnException(
          e.state(),
          "Cannot write the folder '%s': it is prepared in the folder above it, which is outside the engine's allowed_locations"
              .formatted(location),
          e);
    }
  }

  /** Completes the commit that has left a location, or a folder on the way to it, missing. */
  public static void completeAt(Storage storage, String location) {
    if (Urls.isRemote(location)) {
      return;
    }
    storage.restrictions().checkRead(location);
    Path missing = null;
    for (Path path = LocalStore.path(location).toAbsolutePath();
        path != null && !Files.exists(path);
        path = path.getParent()) {
      missing = path;
    }
    if (missing == null) {
      return;
    }
    List<Path> found = new ArrayList<>();
    try {
      Path target =
          Files.isSymbolicLink(missing)
              ? missing.resolveSibling(Files.readSymbolicLink(missing))
              : missing;
      try (DirectoryStream<Path> beside =
          Files.newDirectoryStream(
              Objects.requireNonNullElse(target.getParent(), target), ".tarn-*.old")) {
        beside.forEach(found::add);
      }
      found.removeIf(old -> !old.toString().endsWith("." + target.getFileName() + ".old"));
    } catch (IOException | DirectoryIteratorException _) {
      // The caller reports that the location is missing.
      return;
    }
    found.forEach(old -> complete(storage, old));
  }

  /** Whether a local folder has gone, or another has taken its place, since it was seen. */
  public static boolean isReplaced(Storage storage, Entry folder) {
    Entry now = storage.find(folder.location());
    return now == null || !FileState.of(now).isSameFile(FileState.of(folder));
  }

  /** Whether an entry is a folder that a commit has moved aside. */
  public static boolean isDisplaced(Entry entry) {
    return entry.isFolder() && !entry.isRemote() && DISPLACED.matcher(entry.name()).matches();
  }

  /**
   * Completes the commit that has {@linkplain #isDisplaced displaced} a folder, if it is not
   * complete.
   */
  public static void complete(Storage storage, Entry displaced) {
    complete(storage, LocalStore.path(displaced.location()));
  }

  private static void complete(Storage storage, Path displaced) {
    Matcher name = DISPLACED.matcher(String.valueOf(displaced.getFileName()));
    if (!name.matches()) {
      return;
    }
    Path staged = displaced.resolveSibling(name.group(1) + STAGED);
    Path target = displaced.resolveSibling(name.group(2));
    if (Files.exists(target) || !Files.exists(staged)) {
      return;
    }
    storage
        .restrictions()
        .checkChange(
            "finish the interrupted replacement of '%s' by '%s'"
                .formatted(target, staged.getFileName()));
    Stream.of(target, staged, displaced).map(Path::toString).forEach(storage::checkWritable);
    try {
      moveIn(staged, target);
    } catch (IOException e) {
      throw LocalStore.failure("finish the interrupted replacement of", target.toString(), e);
    }
    AbandonedWriteCleaner.deleteTree(displaced);
  }

  private static void moveIn(Path staged, Path target) throws IOException {
    try {
      Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException e) {
      // The writer and a reader may both try.
      if (!Files.isDirectory(target)) {
        throw e;
      }
    }
    NewLocalFile.syncFolder(Objects.requireNonNull(target.toAbsolutePath().getParent()));
  }

  @Override
  public String claim(String path) {
    return Storage.resolve(staged.toString(), path);
  }

  @Override
  public void commit(boolean replace) {
    try {
      // Without its lock file, the write was taken for dead and may have lost files.
      if (!Files.isDirectory(staged) || !Files.exists(lock.file())) {
        throw new NoSuchFileException(staged.toString());
      }
      if (Files.isDirectory(target)) {
        FolderPermissions.carryOver(target, staged, location);
      }
      boolean displaces = replace && Files.isDirectory(target);
      if (displaces) {
        Files.move(target, displaced, StandardCopyOption.ATOMIC_MOVE);
      }
      try {
        moveIn(staged, target);
      } catch (IOException e) {
        if (displaces) {
          Files.move(displaced, target, StandardCopyOption.ATOMIC_MOVE);
        }
        throw e;
      }
    } catch (IOException e) {
      if (isBetweenMoves()) {
        throw new TarnException(
            SqlState.COMMIT_UNKNOWN,
            "The old files of '%s' were moved aside, but the new ones could not be moved in. The next statement that uses the folder tries that again"
                .formatted(location),
            e);
      }
      throw !replace && Files.exists(target)
          ? NewFile.exists(location)
          : LocalStore.failure("write", location, e);
    }
  }

  private boolean isBetweenMoves() {
    return Files.exists(displaced) && !Files.exists(target);
  }

  /** Deletes the version that has lost, unless the commit has stopped between its two moves. */
  @Override
  public void close() {
    if (!isBetweenMoves()) {
      AbandonedWriteCleaner.deleteTree(displaced);
      AbandonedWriteCleaner.deleteTree(staged);
    }
    lock.close();
  }
}
