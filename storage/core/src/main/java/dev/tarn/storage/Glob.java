package dev.tarn.storage;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Expands one pattern name by name, so that only folders that can match are listed. */
final class Glob {
  private static final String ANY_FOLDERS = "**";

  private record Visit(String folder, int name) {}

  private final Storage storage;
  private final String pattern;
  private final Predicate<Entry> wanted;
  private final String root;
  private final List<String> names;
  private final Set<Visit> visited = ConcurrentHashMap.newKeySet();
  private final Map<String, Entry> found = new ConcurrentSkipListMap<>();

  Glob(Storage storage, String pattern, Predicate<Entry> wanted) {
    this.storage = storage;
    this.pattern = pattern;
    this.wanted = wanted;
    root = root(pattern);
    names =
        Stream.of(pattern.substring(root.length()).split("/", -1))
            .filter(name -> !name.isEmpty())
            .toList();
  }

  static String root(String pattern) {
    int wildcard = firstWildcard(pattern);
    return pattern.substring(
        0, pattern.lastIndexOf('/', wildcard < 0 ? pattern.length() : wildcard) + 1);
  }

  static int firstWildcard(String text) {
    return IntStream.range(0, text.length())
        .filter(i -> "*?[{".indexOf(text.charAt(i)) >= 0)
        .findFirst()
        .orElse(-1);
  }

  List<Entry> matches() {
    if (!names.isEmpty()) {
      search(null, root, 0, 0);
    }
    return List.copyOf(found.values());
  }

  /**
   * Matches the rest of the pattern below a folder. {@code listed} is the recursive listing, if a
   * {@code **} has already required one.
   */
  private void search(@Nullable Folders listed, String folder, int index, int depth) {
    Storage.checkDepth(folder, depth);
    if (!visited.add(new Visit(folder, index))) {
      return;
    }
    String name = names.get(index);
    boolean last = index == names.size() - 1;
    boolean anyFolders = name.equals(ANY_FOLDERS);
    Folders known = listed == null && anyFolders ? storage.below(folder) : listed;
    if (anyFolders && !last) {
      search(known, folder, index + 1, depth + 1);
    }
    List<String> deeper = new ArrayList<>();
    for (Entry entry : candidates(known, folder, name)) {
      if (entry.isFolder() && (anyFolders || !last)) {
        deeper.add(entry.location());
      } else if (last) {
        found.put(entry.location(), entry);
      }
    }
    Storage.mapNear(
        folder,
        deeper,
        child -> {
          search(known, child, anyFolders ? index : index + 1, depth + 1);
          return child;
        });
  }

  private List<Entry> candidates(@Nullable Folders known, String folder, String name) {
    if (firstWildcard(name) < 0) {
      String location = Storage.resolve(folder, name);
      Entry entry = known == null ? storage.find(location) : storage.find(known, location);
      return entry == null ? List.of() : List.of(entry);
    }
    PathMatcher matcher = matcher(name);
    return (known == null ? storage.list(folder) : storage.list(known, folder))
        .stream()
            .filter(entry -> wanted.test(entry) && matcher.matches(Path.of(entry.name())))
            .toList();
  }

  private PathMatcher matcher(String name) {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + name);
    } catch (PatternSyntaxException e) {
      throw new TarnException(
          SqlState.INVALID_PARAMETER_VALUE,
          "The pattern '%s' is not valid: %s".formatted(pattern, e.getDescription()),
          e);
    }
  }
}
