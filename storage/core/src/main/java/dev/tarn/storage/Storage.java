package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads, lists and writes locations, each through the store of its URL scheme. Any thread may call
 * it.
 */
public final class Storage {

  private static final int MAX_FOLDER_DEPTH = 100;

  private final Map<String, Store> stores = new HashMap<>();

  private final Restrictions restrictions = new Restrictions();
  private final Locations locations = new Locations();

  /** Uses the stores on the class path. */
  public Storage() {
    for (Store store : ServiceLoader.load(Store.class, Store.class.getClassLoader())) {
      store.schemes().forEach(scheme -> stores.put(scheme, store));
    }
  }

  public Locations locations() {
    return locations;
  }

  public Restrictions restrictions() {
    return restrictions;
  }

  /** The location of {@code name} in a folder. */
  public static String resolve(String folder, String name) {
    return folder.isEmpty() || folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  /** The error for a location at which there is nothing. */
  public static TarnException notFound(String location) {
    return new TarnException(
        SqlState.FILE_NOT_FOUND, "Cannot read '" + location + "': it does not exist");
  }

  /** What is at a location, or null if nothing is. */
  public @Nullable Entry find(String location) {
    return store(location).find(location);
  }

  /** The file at a location, which must exist. */
  public Entry file(String location) {
    Entry entry = find(location);
    if (entry == null) {
      throw notFound(location);
    }
    if (entry.isFolder()) {
      throw new TarnException(
          SqlState.WRONG_OBJECT_TYPE, "Cannot read '" + location + "': it is a folder");
    }
    return entry;
  }

  /** The files and folders directly in a folder, ordered by name. A missing folder is empty. */
  public List<Entry> list(String folder) {
    return store(folder).list(folder).stream()
        .sorted(Comparator.comparing(Entry::location))
        .toList();
  }

  /** The files at any depth below a folder, without the files and folders that are not wanted. */
  public List<Entry> walk(String folder, Predicate<Entry> wanted) {
    List<Entry> files = new ArrayList<>();
    walk(folder, wanted, 0, files);
    return files;
  }

  private void walk(String folder, Predicate<Entry> wanted, int depth, List<Entry> files) {
    checkDepth(folder, depth);
    for (Entry entry : list(folder)) {
      if (!wanted.test(entry)) {
        continue;
      }
      if (entry.isFolder()) {
        walk(entry.location(), wanted, depth + 1, files);
      } else {
        files.add(entry);
      }
    }
  }

  static void checkDepth(String folder, int depth) {
    if (depth > MAX_FOLDER_DEPTH) {
      throw new TarnException(
          SqlState.LIMIT_EXCEEDED,
          "The folder '%s' is nested more than %d deep".formatted(folder, MAX_FOLDER_DEPTH));
    }
  }

  /**
   * The files and folders that match a pattern, ordered by location. Within a name, {@code *},
   * {@code ?}, {@code [a-z]}, {@code [!a]} and <code>{a,b}</code> have their usual meaning, and the
   * name {@code **} stands for any number of folders.
   *
   * @param wanted whether a wildcard may match an entry
   */
  public List<Entry> glob(String pattern, Predicate<Entry> wanted) {
    return new Glob(this, pattern, wanted).matches();
  }

  /** Whether a location has a wildcard. */
  public static boolean isGlob(String location) {
    return Glob.firstWildcard(location) >= 0;
  }

  public OpenFile open(Entry file) {
    return store(file.location()).open(file);
  }

  /** A seekable stream of a file's bytes, for libraries that read metadata. */
  public FileStream stream(Entry file) {
    return new FileStream(open(file), file.size());
  }

  /** Starts a file, and makes the folders that it needs. The caller commits or closes it. */
  public NewFile create(String location, NewFile.Mode mode) {
    checkWritable(location);
    return store(location).create(location, mode);
  }

  /** Writes a whole file at once. */
  public Entry write(String location, byte[] bytes, NewFile.Mode mode) {
    try (NewFile file = create(location, mode)) {
      file.write(bytes);
      return file.commit();
    }
  }

  /** Deletes a file or an empty folder, if there is one. */
  public void delete(String location) {
    checkWritable(location);
    store(location).delete(location);
  }

  /**
   * Fails if the engine is read-only or may not reach a location, so that a statement can fail
   * before it works.
   */
  public void checkWritable(String location) {
    restrictions.checkWrite(location);
  }

  private Store store(String location) {
    restrictions.checkRead(location);
    String scheme = Urls.scheme(location);
    Store store = stores.get(scheme);
    if (store == null) {
      throw new TarnException(
          SqlState.NOT_SUPPORTED,
          "Cannot read '%s': no storage module on the class path serves %s:// locations"
              .formatted(location, scheme));
    }
    return store;
  }
}
