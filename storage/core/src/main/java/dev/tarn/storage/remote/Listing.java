package dev.tarn.storage.remote;

import dev.tarn.storage.Entry;
import dev.tarn.storage.Folders;
import dev.tarn.storage.Storage;
import dev.tarn.storage.Urls;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a tree of folders from the flat object names of a listing. */
final class Listing implements Folders {
  private final String root;
  private final String prefix;
  private final Map<String, Map<String, Entry>> byFolder = new HashMap<>();
  private long heapBytes;

  Listing(String folder) {
    root = Storage.resolve(folder, "");
    prefix = Urls.key(root);
  }

  /** Returns about how much of the heap the page's names take. */
  long add(ObjectClient.Page page) {
    long before = heapBytes;
    page.folders().forEach(name -> add(name, null));
    page.objects().forEach(object -> add(object.name(), object));
    return heapBytes - before;
  }

  /** A file and a folder may have one name. Both are kept, unless the file is an empty marker. */
  private void add(String name, ObjectClient.@Nullable ObjectInfo object) {
    if (!name.startsWith(prefix)) {
      return;
    }
    String location = root + name.substring(prefix.length());
    int start = root.length();
    for (int slash = location.indexOf('/', start);
        slash >= 0;
        slash = location.indexOf('/', start)) {
      String folder = location.substring(0, slash);
      Map<String, Entry> siblings = children(location.substring(0, start));
      // A folder with an empty name keeps its slash, so that it differs from its parent.
      Entry implied = ObjectStore.folder(slash == start ? folder + "/" : folder);
      if (siblings.putIfAbsent(folder + "/", implied) == null) {
        heapBytes += 2 * implied.heapBytes();
      }
      siblings.computeIfPresent(
          folder, (_, file) -> file.size() == 0 && !file.isFolder() ? null : file);
      start = slash + 1;
    }
    Map<String, Entry> siblings = children(location.substring(0, start));
    // Hadoop's older clients mark a folder with an empty object of this name.
    boolean marker =
        object != null
            && object.size() == 0
            && (siblings.containsKey(location + "/") || name.endsWith("_$folder$"));
    if (object != null && start < location.length() && !marker) {
      Entry file = ObjectStore.file(location, object);
      siblings.put(location, file);
      heapBytes += file.heapBytes();
    }
  }

  private Map<String, Entry> children(String folder) {
    return byFolder.computeIfAbsent(folder, _ -> new HashMap<>());
  }

  @Override
  public List<Entry> list(String folder) {
    return List.copyOf(byFolder.getOrDefault(Storage.resolve(folder, ""), Map.of()).values());
  }

  @Override
  public @Nullable Entry find(String location) {
    Map<String, Entry> siblings =
        byFolder.getOrDefault(location.substring(0, location.lastIndexOf('/') + 1), Map.of());
    return siblings.getOrDefault(location + "/", siblings.get(location));
  }
}
