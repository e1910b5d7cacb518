package dev.tarn.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the owners, groups and permissions within a folder over to the folder that replaces it. A
 * subfolder gets those of the old one with its name, and a file those of the old files in the same
 * subfolder. A subfolder or file with no such predecessor gets only the permissions that all the
 * old ones have.
 */
final class FolderPermissions {
  /** Identifies a subfolder, or the files in it, by its path relative to the top folder. */
  private record Place(Path folder, boolean ofFiles) {}

  private final Map<Place, FilePermissions> places = new HashMap<>();
  private @Nullable FilePermissions anyFolder;
  private @Nullable FilePermissions anyFile;

  private FolderPermissions() {}

  /**
   * Sets the top folder's permissions last, so that nobody can enter it before the rest are set.
   */
  static void carryOver(Path old, Path replacement, String location) throws IOException {
    FolderPermissions known = new FolderPermissions();
    for (Path path : deepestFirst(old)) {
      FilePermissions access = FilePermissions.of(path);
      // Markers and checksums hold no rows.
      boolean isData = Files.isDirectory(path) || path.toString().endsWith(".parquet");
      if (access != null && isData) {
        known.add(place(old, path), access, path.equals(old));
      }
    }
    for (Path path : deepestFirst(replacement)) {
      FilePermissions access = known.find(place(replacement, path));
      if (access != null) {
        access.applyTo(path, location);
      }
    }
  }

  private void add(Place place, FilePermissions access, boolean isTop) {
    places.merge(place, access, FilePermissions::intersect);
    if (place.ofFiles()) {
      anyFile = anyFile == null ? access : anyFile.intersect(access);
    } else if (!isTop) {
      anyFolder = anyFolder == null ? access : anyFolder.intersect(access);
    }
  }

  private @Nullable FilePermissions find(Place place) {
    return places.getOrDefault(place, place.ofFiles() ? anyFile : anyFolder);
  }

  private static Place place(Path top, Path path) {
    boolean isFolder = Files.isDirectory(path);
    return new Place(
        top.relativize(isFolder ? path : Objects.requireNonNull(path.getParent())), !isFolder);
  }

  /** All that is at or below a path, each folder after what it holds. Links are not followed. */
  static List<Path> deepestFirst(Path top) throws IOException {
    try (Stream<Path> paths = Files.walk(top)) {
      return paths.sorted(Comparator.reverseOrder()).toList();
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }
}
