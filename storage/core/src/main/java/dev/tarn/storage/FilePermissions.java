package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The owner, group and permissions of a local file or folder, which its replacement must keep. */
record FilePermissions(int owner, int group, int mode) {
  static final FileAttribute<?> PRIVATE_FILE =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
  static final FileAttribute<?> PRIVATE_FOLDER =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  private static final int MODE_BITS = 07777;
  private static final int SET_GROUP = 02000;
  private static final int OWNER_BITS = 0700;
  private static final int GROUP_BITS = 0070;
  private static final int OTHER_BITS = 0007;
  private static final int GROUP_READS = 0040;
  private static final int OTHERS_READ = 0004;

  static boolean isSupported(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  /** Null if nothing is at the path, or if its file system has no such permissions. */
  static @Nullable FilePermissions of(Path path) throws IOException {
    try {
      return isSupported(path) ? read(path) : null;
    } catch (NoSuchFileException _) {
      return null;
    }
  }

  private static FilePermissions read(Path path) throws IOException {
    Map<String, Object> found = Files.readAttributes(path, "unix:uid,gid,mode");
    return new FilePermissions(
        (Integer) Objects.requireNonNull(found.get("uid")),
        (Integer) Objects.requireNonNull(found.get("gid")),
        (Integer) Objects.requireNonNull(found.get("mode")) & MODE_BITS);
  }

  /**
   * Whether the mode lets the group read and nobody else. A file with an access control list has
   * such a mode too, but there it stands for the users in the list, and not for the group.
   */
  boolean isForGroupOnly() {
    return (mode & (GROUP_READS | OTHERS_READ)) == GROUP_READS;
  }

  /** The permissions that both this access and the other one grant. */
  FilePermissions intersect(FilePermissions other) {
    FilePermissions both = new FilePermissions(owner, group, mode & (other.mode | OWNER_BITS));
    return group == other.group ? both : both.withoutGroupRights();
  }

  private FilePermissions withoutGroupRights() {
    return new FilePermissions(owner, group, mode & (~GROUP_BITS | ((mode & OTHER_BITS) << 3)));
  }

  /** The access for a folder while it is being written, when only its owner may enter it. */
  FilePermissions whileWriting() {
    return new FilePermissions(owner, group, (mode & SET_GROUP) | OWNER_BITS);
  }

  /**
   * Applies this access to a new file or folder. Only root may change a file's owner, and a user
   * may change its group only to one of their own. If that would change who can read the file, the
   * write is refused.
   *
   * @param location names the target in an error
   */
  void applyTo(Path path, String location) throws IOException {
    FilePermissions now = read(path);
    boolean keepsGroup = now.group == group || trySet(path, "unix:gid", group);
    if (!keepsGroup && ((mode & GROUP_READS) == 0) != ((mode & OTHERS_READ) == 0)) {
      throw cannotKeep("group", location);
    }
    boolean keepsOwner = now.owner == owner || trySet(path, "unix:uid", owner);
    if (!keepsOwner && (mode & (GROUP_READS | OTHERS_READ)) == 0) {
      throw cannotKeep("owner", location);
    }
    FilePermissions kept = keepsGroup ? this : withoutGroupRights();
    if (kept.mode != now.mode) {
      Files.setAttribute(path, "unix:mode", kept.mode);
    }
  }

  private static boolean trySet(Path path, String attribute, int id) throws IOException {
    try {
      Files.setAttribute(path, attribute, id, LinkOption.NOFOLLOW_LINKS);
      return true;
    } catch (FileSystemException _) {
      return false;
    }
  }

  private static TarnException cannotKeep(String what, String location) {
    return new TarnException(
        SqlState.ACCESS_DENIED,
        "Cannot replace '%s': it is private, and this process may not give its %s to the new version. Write as its owner, or delete it first"
            .formatted(location, what));
  }
}
