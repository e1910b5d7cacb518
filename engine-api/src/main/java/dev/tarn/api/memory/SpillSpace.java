package dev.tarn.api.memory;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Where an engine keeps its temporary files, and how large they may be together. */
public final class SpillSpace {
  private static final String PREFIX = "tarn-spill-";
  private static final String SUFFIX = ".tmp";

  private final AtomicLong used = new AtomicLong();
  private final AtomicInteger files = new AtomicInteger();
  private volatile Path directory = Path.of(System.getProperty("java.io.tmpdir"));
  private volatile long limit = Long.MAX_VALUE;

  SpillSpace() {}

  public Path directory() {
    return directory;
  }

  public long limit() {
    return limit;
  }

  public void setLimit(long limit) {
    this.limit = limit;
  }

  /** The bytes in all files now. */
  public long used() {
    return used.get();
  }

  public int openFiles() {
    return files.get();
  }

  /**
   * Chooses the folder, and removes what a killed process left there. That harms no living one,
   * which reaches its files only through their open handles.
   */
  public void setDirectory(Path chosen) {
    directory = chosen;
    File[] left =
        chosen.toFile().listFiles((_, name) -> name.startsWith(PREFIX) && name.endsWith(SUFFIX));
    for (File file : Objects.requireNonNullElse(left, new File[0])) {
      var _ = file.delete(); // Another user's file stays.
    }
  }

  /**
   * An open file. An interrupt closes the channel that is in use, and closing the last handle of a
   * large file takes long, so there is a second one for its owner to close.
   */
  record Handles(FileChannel channel, FileChannel keeper) implements Closeable {
    @Override
    public void close() throws IOException {
      try (keeper) {
        channel.close();
      }
    }
  }

  /** A file that only this user can open, and that goes when it is closed or the process dies. */
  Handles open() throws IOException {
    Path folder = directory;
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    FileAttribute<?>[] ownerOnly =
        folder.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    Path file = folder.resolve(PREFIX + UUID.randomUUID() + SUFFIX);
    FileChannel channel =
        FileChannel.open(
            file,
            EnumSet.of(
                StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE),
            ownerOnly);
    try {
      // An engine that starts just now may have removed the name.
      FileChannel keeper =
          FileChannel.open(
              file,
              EnumSet.of(
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE,
                  StandardOpenOption.DELETE_ON_CLOSE),
              ownerOnly);
      files.incrementAndGet();
      return new Handles(channel, keeper);
    } catch (IOException e) {
      channel.close();
      Files.deleteIfExists(file);
      throw e;
    }
  }

  void grow(long bytes, String owner) {
    if (used.addAndGet(bytes) > limit) {
      used.addAndGet(-bytes);
      throw new TarnException(
          SqlState.DISK_FULL,
          "%s does not fit in memory_limit, and would spill more than the %d bytes of max_temp_directory_size"
              .formatted(owner, limit));
    }
  }

  void closed(long bytes) {
    used.addAndGet(-bytes);
    files.decrementAndGet();
  }
}
