package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.table.FormatDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose folder is a location or holds it, so that replacing what is there would damage the
 * table.
 */
public record EnclosingTable(FormatDescriptor format, String folder) {
  /**
   * The nearest table that is at a location or contains it, or null if there is none. Only folders
   * that the engine may read, with the credentials that it has for the location, are looked at.
   */
  public static @Nullable EnclosingTable of(Storage storage, String location) {
    for (String folder :
        Urls.isRemote(location) ? remoteFolders(storage, location) : localFolders(location)) {
      FormatDescriptor format = formatAt(storage, folder);
      if (format != null) {
        return new EnclosingTable(format, folder);
      }
    }
    return null;
  }

  private static @Nullable FormatDescriptor formatAt(Storage storage, String folder) {
    try {
      return Formats.tableAt(storage, folder).orElse(null);
    } catch (TarnException e) {
      if (e.state() != SqlState.ACCESS_DENIED) {
        throw e;
      }
      return null;
    }
  }

  /**
   * The folders above both the real and the named path, since a link may lead into or out of a
   * table.
   */
  private static List<String> localFolders(String location) {
    Path named = LocalStore.path(location).toAbsolutePath();
    Path existing =
        Stream.iterate(named, Objects::nonNull, Path::getParent)
            .filter(Files::exists)
            .findFirst()
            .orElse(named);
    try {
      return Stream.of(existing.toRealPath(), named.normalize())
          .flatMap(path -> Stream.iterate(path, Objects::nonNull, Path::getParent))
          .distinct()
          .filter(Files::isDirectory)
          .map(Path::toString)
          .toList();
    } catch (IOException e) {
      throw LocalStore.failure("write", location, e);
    }
  }

  private static List<String> remoteFolders(Storage storage, String location) {
    List<String> folders = new ArrayList<>();
    for (String below = location; !Urls.key(below).isEmpty(); ) {
      below = below.substring(0, below.lastIndexOf('/'));
      if (storage.locations().servesAlike(location, below)) {
        folders.add(below);
      }
    }
    return folders;
  }

  @Override
  public String toString() {
    return "the %s%s table at '%s'"
        .formatted(
            Character.toUpperCase(format.name().charAt(0)),
            format.name().substring(1),
            Urls.shown(folder));
  }
}
