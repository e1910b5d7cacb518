package dev.tarn.storage;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Removes the hidden files and folders that killed writes have left on the local disk. A write is
 * dead if nobody holds its {@link WriteLock}. Any thread may call it.
 */
final class AbandonedWriteCleaner {
  private static final String DISCARDED = ".gone";

  private static final Pattern NAME =
      Pattern.compile(
          "\\.tarn-([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\\.(tmp|new|gone|.+\\.old)",
          Pattern.DOTALL);

  /** On these file systems, every process that can write sees the locks of all the others. */
  private static final Set<String> LOCAL_FILE_SYSTEMS =
      Set.of(
          "apfs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "hfs", "NTFS", "overlay", "tmpfs", "xfs",
          "zfs");

  /**
   * Where other processes' locks may be invisible, a write counts as dead only after being idle
   * this long.
   */
  private static final Duration LONGEST_IDLE = Duration.ofDays(1);

  /** A folder with more entries is not listed for each file that is written to it. */
  private static final int LARGE_FOLDER = 1000;

  private static final Duration LARGE_FOLDER_INTERVAL = Duration.ofMinutes(1);

  private final Map<Path, Instant> nextSearch = new ConcurrentHashMap<>();

  /**
   * Removes the leftovers directly in a folder. Failures are ignored, since readers do not see
   * leftovers.
   */
  void removeFrom(Path folder) {
    Instant now = Instant.now();
    nextSearch.values().removeIf(now::isAfter);
    if (nextSearch.containsKey(folder)) {
      return;
    }
    Map<UUID, List<Path>> writes = new HashMap<>();
    int entries = 0;
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        entries++;
        Matcher name = NAME.matcher(child.getFileName().toString());
        if (name.matches()) {
          writes.computeIfAbsent(UUID.fromString(name.group(1)), _ -> new ArrayList<>()).add(child);
        }
      }
    } catch (IOException | DirectoryIteratorException _) {
      return;
    }
    if (entries > LARGE_FOLDER) {
      nextSearch.put(folder, now.plus(LARGE_FOLDER_INTERVAL));
    }
    writes.forEach((id, paths) -> removeIfDead(folder, id, paths));
  }

  private static void removeIfDead(Path folder, UUID id, List<Path> paths) {
    try {
      if (!WriteLock.isOfThisProcess(id)
          && (lockIsVisible(folder, id) || isIdle(paths))
          && WriteLock.removeIfUnlocked(folder, id)
          && paths.stream().anyMatch(path -> !path.toString().endsWith(WriteLock.SUFFIX))) {
        removeFolders(folder, id);
      }
    } catch (IOException | DirectoryIteratorException _) {
      // It belongs to another user, or another process is removing it.
    }
  }

  private static boolean lockIsVisible(Path folder, UUID id) throws IOException {
    return WriteLock.isUsedBy(id) && LOCAL_FILE_SYSTEMS.contains(Files.getFileStore(folder).type());
  }

  private static boolean isIdle(List<Path> paths) throws IOException {
    Instant limit = Instant.now().minus(LONGEST_IDLE);
    for (Path top : paths) {
      for (Path path : FolderPermissions.deepestFirst(top)) {
        if (Files.getLastModifiedTime(path, LinkOption.NOFOLLOW_LINKS).toInstant().isAfter(limit)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Lists the write's folders again, because it may have renamed one just before it died. */
  private static void removeFolders(Path folder, UUID id) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> children =
        Files.newDirectoryStream(folder, WriteLock.PREFIX + id + ".*")) {
      children.forEach(found::add);
    }
    // A staged folder beside a displaced one is committed data, which its next reader moves in.
    if (found.size() == 1 && NAME.matcher(found.getFirst().getFileName().toString()).matches()) {
      // The rename makes sure that no writer can commit a folder that is partly deleted.
      Path discarded = folder.resolve(WriteLock.PREFIX + id + DISCARDED);
      deleteTree(Files.move(found.getFirst(), discarded, StandardCopyOption.ATOMIC_MOVE));
    }
  }

  /** Links are deleted, and not followed. */
  static void deleteTree(Path folder) {
    try {
      for (Path path : FolderPermissions.deepestFirst(folder)) {
        Files.deleteIfExists(path);
      }
    } catch (IOException _) {
      // The folder is gone, or what is left of it is hidden and must not change the outcome.
    }
  }
}
