package dev.tarn.files;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.table.FormatDescriptor;
import dev.tarn.api.table.TableFunction;
import dev.tarn.runtime.memory.MetadataHeapSize;
import dev.tarn.storage.Entry;
import dev.tarn.storage.Formats;
import dev.tarn.storage.ListCharge;
import dev.tarn.storage.MarkedFolder;
import dev.tarn.storage.StagedFolder;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Urls;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/** Finds the data files that a file's name, a folder or a glob stands for. */
public final class FileFinder {
  private static final int ATTEMPTS = 10;

  private final Storage storage;
  private final ListCharge charge;

  /** Makes a finder that charges the heap for the entries it lists to {@code charge}. */
  public FileFinder(Storage storage, ListCharge charge) {
    this.charge = charge;
    this.storage = storage;
  }

  /** The argument of a function such as {@code read_parquet}: one location or a list of them. */
  public static List<String> locations(TableFunction.Call call) {
    List<Object> arguments = call.arguments();
    List<?> items =
        arguments.size() == 1 && arguments.getFirst() instanceof List<?> list ? list : arguments;
    if (arguments.size() != 1
        || items.isEmpty()
        || !items.stream().allMatch(String.class::isInstance)) {
      throw new TarnException(
          SqlState.INVALID_PARAMETER_VALUE,
          call.name()
              + " takes one argument: the text of a file, a folder or a glob, or a list of those");
    }
    return items.stream().map(String.class::cast).toList();
  }

  /** How plans name a list of locations. */
  public static String describe(List<String> locations) {
    return Urls.shown(locations.getFirst())
        + (locations.size() > 1 ? " and " + (locations.size() - 1) + " more" : "");
  }

  /** The files of each location in turn. It is an error if a location has none. */
  public List<Entry> find(List<String> locations) {
    return Storage.mapNear(locations.getFirst(), locations, this::filesAt).stream()
        .flatMap(List::stream)
        .toList();
  }

  /** The files of one location, ordered by name. */
  private List<Entry> filesAt(String location) {
    StagedFolder.completeAt(storage, location);
    Queue<Entry> unfinishedWrites = new ConcurrentLinkedQueue<>();
    Set<String> listed = ConcurrentHashMap.newKeySet();
    Set<Entry> files = search(location, unfinishedWrites, listed);
    List<Entry> displaced = unfinishedWrites.stream().filter(StagedFolder::isDisplaced).toList();
    if (!displaced.isEmpty()) {
      displaced.forEach(folder -> StagedFolder.complete(storage, folder));
      files = search(location, unfinishedWrites, listed);
    }
    unfinishedWrites.addAll(markersAbove(location, files, listed));
    for (Entry marker : unfinishedWrites) {
      if (MarkedFolder.isMarker(marker)
          && files.removeIf(file -> MarkedFolder.hides(marker, file))
          && files.isEmpty()) {
        throw noFiles(location, MarkedFolder.explain(marker));
      }
    }
    if (files.isEmpty()) {
      throw noFiles(
          location,
          Storage.isGlob(location) ? "no file matches it" : "the folder has no data files");
    }
    return List.copyOf(files);
  }

  /**
   * Finds the markers of unfinished writes that the search did not see, because it started inside a
   * partitioned folder or named the partitions. A file that is named directly needs no check.
   */
  private List<Entry> markersAbove(String location, Set<Entry> files, Set<String> listed) {
    Set<String> writes = new HashSet<>();
    Set<String> folders = new HashSet<>();
    for (Entry file : files) {
      Matcher name = FolderWrite.FILE_NAME.matcher(file.name());
      if (name.matches() && writes.add(name.group(1)) && !file.location().equals(location)) {
        for (String folder = parent(file.location());
            folder.substring(folder.lastIndexOf('/') + 1).contains("=");
            folder = parent(folder)) {
          folders.add(parent(folder));
        }
      }
    }
    folders.removeAll(listed);
    return Storage.mapNear(
            location, List.copyOf(folders), folder -> MarkedFolder.findMarker(storage, folder))
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private static String parent(String location) {
    return location.substring(0, Math.max(0, location.lastIndexOf('/')));
  }

  /**
   * Lists the files of a location. It adds the markers and displaced folders that it sees to {@code
   * unfinishedWrites}, and the folders that it has listed completely to {@code listed}.
   */
  private Set<Entry> search(String location, Queue<Entry> unfinishedWrites, Set<String> listed) {
    // If a folder is replaced while it is listed, the result mixes old and new files, so try again.
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Queue<Entry> folders = new ConcurrentLinkedQueue<>();
      Set<Entry> files =
          list(
              location,
              listed,
              entry -> {
                if (MarkedFolder.isMarker(entry) || StagedFolder.isDisplaced(entry)) {
                  unfinishedWrites.add(entry);
                } else if (entry.isFolder() && !entry.isRemote() && isVisible(entry)) {
                  folders.add(entry);
                }
              });
      if (folders.stream().noneMatch(folder -> StagedFolder.isReplaced(storage, folder))) {
        return files;
      }
    }
    throw new TarnException(
        SqlState.IO_ERROR, "Cannot read '" + location + "': its folders keep being replaced");
  }

  /**
   * Lists the files once, and passes each entry that it visits to {@code seen}, a folder before its
   * contents.
   */
  private Set<Entry> list(String location, Set<String> listed, Consumer<Entry> seen) {
    // Asking an object store for a name with a star in it would only cost requests.
    boolean pattern = Urls.isRemote(location) && Storage.isGlob(location) && location.contains("*");
    Entry literal = location.isEmpty() || pattern ? null : storage.find(location);
    if (literal == null && !Storage.isGlob(location)) {
      throw Storage.notFound(location);
    }
    Entry root =
        literal != null || Urls.isRemote(location)
            ? literal
            : storage.find(Storage.globRoot(location));
    if (root != null) {
      seen.accept(root);
    }
    Predicate<Entry> noted =
        entry -> {
          charge.add(entry.heapBytes() + MetadataHeapSize.FILE_IN_TABLE);
          seen.accept(entry);
          listed.add(parent(entry.location()));
          return true;
        };
    // A glob may match both a folder and the files in it.
    Set<Entry> files = new LinkedHashSet<>();
    for (Entry entry :
        literal == null
            ? storage.glob(location, noted.and(FileFinder::isVisible))
            : List.of(literal)) {
      files.addAll(
          entry.isFolder()
              ? storage.walk(entry.location(), noted.and(this::isData))
              : List.of(entry));
    }
    return files;
  }

  private static TarnException noFiles(String location, String reason) {
    return new TarnException(
        SqlState.FILE_NOT_FOUND, "Cannot read '%s': %s".formatted(location, reason));
  }

  /** Writers hide markers, checksums and unfinished work behind these prefixes. */
  private static boolean isVisible(Entry entry) {
    String name = entry.name();
    boolean partition = entry.isFolder() && name.contains("=");
    return !name.startsWith(".") && (partition || !name.startsWith("_"));
  }

  /** The data files of a table include deleted and replaced rows, so its folder is refused. */
  private boolean isData(Entry entry) {
    if (entry.isFolder() && Formats.isMarkerFolder(entry.name())) {
      String folder = entry.location().substring(0, entry.location().lastIndexOf('/'));
      FormatDescriptor format = Formats.tableAt(storage, folder).orElse(null);
      if (format != null) {
        throw new TarnException(
            SqlState.WRONG_OBJECT_TYPE,
            "'%s' is a table whose files may hold deleted rows: read it with %s"
                .formatted(folder, format.function()));
      }
    }
    return isVisible(entry);
  }
}
