package dev.tarn.storage;

import dev.tarn.api.TarnException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A local folder that is filled under a hidden name, and then takes the place of another. No reader
 * sees a part of it, or a mix of the two.
 */
public final class StagedFolder implements AutoCloseable {
  private final String location;
  private final Path target;
  private final Path staged;
  private final Path displaced;

  /** Prepares to fill the folder at a location, or the one that a link there leads to. */
  public StagedFolder(Storage storage, String location) {
    this.location = location;
    storage.checkWritable(location);
    Path path = LocalStore.path(location).toAbsolutePath();
    try {
      target = Files.exists(path) ? path.toRealPath() : path;
      String hidden = ".tarn-" + UUID.randomUUID();
      staged = target.resolveSibling(hidden + ".new");
      displaced = target.resolveSibling(hidden + ".old");
      checkWritable(storage, staged);
      Files.createDirectories(staged);
    } catch (IOException e) {
      throw LocalStore.failure("write", location, e);
    }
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

  /** Where the files go until the commit. */
  public String location() {
    return staged.toString();
  }

  /**
   * Moves the folder into place.
   *
   * @param replace whether a folder with files may be there. It is moved aside first, and deleted
   *     last.
   */
  public void commit(boolean replace) {
    try {
      boolean displaces = replace && Files.isDirectory(target);
      if (displaces) {
        Files.move(target, displaced, StandardCopyOption.ATOMIC_MOVE);
      }
      try {
        Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        if (displaces) {
          Files.move(displaced, target, StandardCopyOption.ATOMIC_MOVE);
        }
        throw e;
      }
    } catch (IOException e) {
      throw !replace && Files.exists(target)
          ? NewFile.exists(location)
          : LocalStore.failure("write", location, e);
    }
    deleteTree(displaced);
  }

  /** Discards the files unless they were committed. */
  @Override
  public void close() {
    deleteTree(staged);
  }

  /** Links are deleted, and not followed. */
  private static void deleteTree(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException | UncheckedIOException _) {
      // The folder is gone, or what is left of it is hidden and must not change the outcome.
    }
  }
}
