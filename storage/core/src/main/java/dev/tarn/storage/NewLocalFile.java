package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** Writes a hidden file beside the target, and then gives it the target's name in one step. */
final class NewLocalFile extends NewFile {
  private static final int BUFFER_BYTES = 8 << 10;

  /**
   * The JDK copies a heap buffer to a direct one of the same size, which it keeps for the thread.
   */
  private static final int LARGEST_WRITE = 1 << 20;

  private final Path target;
  private final Path folder;
  private final Mode mode;
  private final WriteLock lock;
  private Path temporary;
  private FileChannel channel;
  private final ByteBuffer small = ByteBuffer.allocate(BUFFER_BYTES);

  NewLocalFile(String location, Path path, Mode mode) {
    super(location);
    this.mode = mode;
    target = path.toAbsolutePath();
    if (Files.isDirectory(target)) {
      throw new TarnException(
          SqlState.WRONG_OBJECT_TYPE, "Cannot write '" + location + "': it is a folder");
    }
    // A rename would put a plain file in the place of a device or a pipe.
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new TarnException(
          SqlState.WRONG_OBJECT_TYPE, "Cannot write '" + location + "': it is not a regular file");
    }
    folder = Objects.requireNonNull(target.getParent());
    FilePermissions old;
    try {
      Files.createDirectories(folder);
      old = mode == Mode.REPLACE ? FilePermissions.of(target) : null;
      lock =
          old == null
              ? WriteLock.acquire(folder)
              : WriteLock.acquire(folder, FilePermissions.PRIVATE_FILE);
    } catch (FileAlreadyExistsException e) {
      throw new TarnException(
          SqlState.WRONG_OBJECT_TYPE,
          "Cannot write '%s': '%s' is not a folder".formatted(location, e.getFile()),
          e);
    } catch (IOException e) {
      throw failure(e);
    }
    temporary = lock.file();
    channel = lock.channel();
    if (old != null) {
      keepAccess(old);
    }
  }

  /** Gives the empty temporary file the target's access, so a refusal comes before any work. */
  private void keepAccess(FilePermissions old) {
    try {
      if (old.isForGroupOnly() && Files.isReadable(target) && Files.isWritable(target)) {
        // Only copying a file preserves its access control list. The copy is made in a private
        // folder, so that nobody else can open it meanwhile.
        temporary =
            Files.createDirectory(privateFolder(), FilePermissions.PRIVATE_FOLDER).resolve("data");
        Files.copy(target, temporary, StandardCopyOption.COPY_ATTRIBUTES);
        channel =
            FileChannel.open(
                temporary, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
      }
      old.applyTo(temporary, location());
    } catch (IOException e) {
      release();
      throw failure(e);
    } catch (TarnException e) {
      release();
      throw e;
    }
  }

  private Path privateFolder() {
    return lock.sibling(StagedFolder.STAGED);
  }

  @Override
  protected void append(ByteBuffer bytes) {
    try {
      if (bytes.remaining() > small.remaining()) {
        flushSmall();
      }
      if (bytes.remaining() > small.remaining()) {
        drain(bytes);
      } else {
        small.put(bytes);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void flushSmall() throws IOException {
    drain(small.flip());
    small.clear();
  }

  private void drain(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      int from = bytes.position();
      bytes.position(
          from + channel.write(bytes.slice(from, Math.min(bytes.remaining(), LARGEST_WRITE))));
    }
  }

  @Override
  protected Entry publish() {
    try {
      flushSmall();
      channel.force(false);
      Entry written = FileState.entry(location(), temporary);
      if (mode == Mode.REPLACE) {
        FilePermissions old = FilePermissions.of(target);
        if (old != null) {
          old.applyTo(temporary, location());
        }
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
      } else {
        // A rename would replace an existing file. Creating a link fails instead, so only one of
        // several writers succeeds.
        Files.createLink(target, temporary);
      }
      syncFolder(folder);
      return published(written);
    } catch (FileAlreadyExistsException _) {
      throw exists(location());
    } catch (UnsupportedOperationException _) {
      throw TarnException.unsupported(
          "Creating '" + location() + "' atomically, on a file system without links,");
    } catch (IOException e) {
      throw failureToPublish(e);
    }
  }

  /**
   * Describes the file again under its final name, because renaming and linking change its version.
   */
  private Entry published(Entry written) {
    try {
      Files.deleteIfExists(temporary);
      Entry now = FileState.entry(location(), target);
      return FileState.of(now).isSameFile(FileState.of(written)) ? now : written;
    } catch (IOException _) {
      // The file has been visible, so the commit stands.
      return written;
    }
  }

  static void syncFolder(Path folder) {
    try (FileChannel entries = FileChannel.open(folder)) {
      entries.force(true);
    } catch (IOException _) {
      // The file is visible, so the commit stands. Not every system can sync a folder.
    }
  }

  @Override
  protected void release() {
    try (lock) {
      if (!temporary.equals(lock.file())) {
        AbandonedWriteCleaner.deleteTree(privateFolder());
        channel.close();
      }
    } catch (IOException _) {
      // What stays behind is hidden from readers.
    }
  }

  /** A network file system can report an error for a link or a rename that it has made. */
  private TarnException failureToPublish(IOException cause) {
    boolean mayBeVisible;
    try {
      mayBeVisible =
          !(cause instanceof NoSuchFileException)
              && (!Files.exists(temporary) || Files.isSameFile(temporary, target));
    } catch (IOException e) {
      mayBeVisible = !(e instanceof NoSuchFileException);
    }
    return mayBeVisible
        ? new TarnException(
            SqlState.COMMIT_UNKNOWN,
            "'" + location() + "' may or may not have been written",
            failure(cause))
        : failure(cause);
  }

  private TarnException failure(IOException cause) {
    return LocalStore.failure("write", location(), cause);
  }
}
