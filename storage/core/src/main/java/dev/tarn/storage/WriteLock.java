package dev.tarn.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;

/**
 * The temporary file of a local write, with a lock by which other processes know that the write
 * still runs. The operating system drops the lock when the process dies.
 *
 * <p>The file is named {@code .tarn-ID.tmp}, and whatever else the write hides beside its target
 * starts with the same {@code .tarn-ID}. The ID has the form of a UUID of version 8. Its first half
 * identifies the process, because a process must not test its own locks: closing any channel to a
 * file drops all of the process's locks on it.
 */
final class WriteLock implements AutoCloseable {
  static final String PREFIX = ".tarn-";
  static final String SUFFIX = ".tmp";

  /**
   * The locked byte lies past the end of any file, because Windows blocks reads of a locked range.
   */
  private static final long POSITION = Long.MAX_VALUE - 1;

  private static final long VERSION_BITS = 0xF000;
  private static final int VERSION = 8;

  /** It is the same for all copies of this class that one JVM has loaded. */
  private static final long THIS_PROCESS = processMark();

  private final Path folder;
  private final UUID id = new UUID(THIS_PROCESS, UUID.randomUUID().getLeastSignificantBits());
  private final FileChannel channel;

  private WriteLock(Path folder, FileAttribute<?>... attributes) throws IOException {
    this.folder = folder;
    channel =
        FileChannel.open(
            file(), Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), attributes);
  }

  private static long processMark() {
    ProcessHandle process = ProcessHandle.current();
    long started = process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
    long mark =
        UUID.nameUUIDFromBytes((process.pid() + " " + started).getBytes(StandardCharsets.UTF_8))
            .getMostSignificantBits();
    return (mark & ~VERSION_BITS) | (VERSION << 12);
  }

  /** Creates and locks a new temporary file in a folder. */
  static WriteLock acquire(Path folder, FileAttribute<?>... attributes) throws IOException {
    while (true) {
      WriteLock lock = new WriteLock(folder, attributes);
      // Before it is locked, another process may take the empty file for a dead writer's.
      if (lock.tryLock() && Files.exists(lock.file())) {
        return lock;
      }
      lock.close();
    }
  }

  private boolean tryLock() {
    try {
      return channel.tryLock(POSITION, 1, false) != null;
    } catch (IOException _) {
      // On a file system without locks nobody can test for one, so nobody removes the file.
      return true;
    }
  }

  /** Whether a write with this ID takes a lock at all. The first release took none. */
  static boolean isUsedBy(UUID id) {
    return id.version() == VERSION;
  }

  static boolean isOfThisProcess(UUID id) {
    return id.getMostSignificantBits() == THIS_PROCESS;
  }

  /**
   * Removes the temporary file of a write in another process unless it is locked, and says whether
   * it is gone.
   */
  static boolean removeIfUnlocked(Path folder, UUID id) throws IOException {
    Path file = folder.resolve(PREFIX + id + SUFFIX);
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return Files.notExists(file, LinkOption.NOFOLLOW_LINKS);
    }
    try (FileChannel channel = FileChannel.open(file, LinkOption.NOFOLLOW_LINKS)) {
      boolean unlocked = channel.tryLock(POSITION, 1, true) != null;
      if (unlocked) {
        Files.delete(file);
      }
      return unlocked;
    } catch (NoSuchFileException | OverlappingFileLockException _) {
      // Another thread or process is removing it.
      return false;
    }
  }

  Path file() {
    return sibling(SUFFIX);
  }

  FileChannel channel() {
    return channel;
  }

  /** Another hidden name that belongs to this write. */
  Path sibling(String suffix) {
    return folder.resolve(PREFIX + id + suffix);
  }

  /** Deletes the file, unless it has been renamed, and drops the lock. */
  @Override
  public void close() {
    try (channel) {
      Files.deleteIfExists(file());
    } catch (IOException _) {
      // What stays behind is hidden from readers, and a later process removes it.
    }
  }
}
