package dev.tarn.parquet.files;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.storage.Entry;
import dev.tarn.storage.Storage;
import dev.tarn.storage.TableFormat;
import dev.tarn.storage.Urls;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the data files that a file's name, a folder or a glob stands for. */
final class FileFinder {
  private static final Set<String> METADATA_FOLDERS = Set.of("_delta_log", "metadata", "schema");

  private final Storage storage;

  FileFinder(Storage storage) {
    this.storage = storage;
  }

  /** At least one file, ordered by location. */
  List<Entry> find(String location) {
    // Asking an object store for a name with a star in it would only cost requests.
    boolean pattern = Urls.isRemote(location) && Storage.isGlob(location) && location.contains("*");
    Entry literal = location.isEmpty() || pattern ? null : storage.find(location);
    if (literal == null && !Storage.isGlob(location)) {
      throw Storage.notFound(location);
    }
    // A glob may match both a folder and the files in it.
    Set<Entry> files = new LinkedHashSet<>();
    for (Entry entry :
        literal == null ? storage.glob(location, FileFinder::isVisible) : List.of(literal)) {
      files.addAll(
          entry.isFolder() ? storage.walk(entry.location(), this::isData) : List.of(entry));
    }
    if (files.isEmpty()) {
      throw new TarnException(
          SqlState.FILE_NOT_FOUND,
          "Cannot read '%s': %s"
              .formatted(
                  location,
                  literal == null ? "no file matches it" : "the folder has no data files"));
    }
    return List.copyOf(files);
  }

  /** Writers hide markers, checksums and unfinished work behind these prefixes. */
  private static boolean isVisible(Entry entry) {
    String name = entry.name();
    boolean partition = entry.isFolder() && name.contains("=");
    return !name.startsWith(".") && (partition || !name.startsWith("_"));
  }

  /** The data files of a table include deleted and replaced rows, so its folder is refused. */
  private boolean isData(Entry entry) {
    if (entry.isFolder() && METADATA_FOLDERS.contains(entry.name())) {
      String folder = entry.location().substring(0, entry.location().lastIndexOf('/'));
      TableFormat format = TableFormat.detect(storage, folder);
      if (format != TableFormat.PARQUET) {
        throw new TarnException(
            SqlState.WRONG_OBJECT_TYPE,
            "'%s' is a table whose files may hold deleted rows: read it with %s"
                .formatted(folder, format.function()));
      }
    }
    return isVisible(entry);
  }
}
