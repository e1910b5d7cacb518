package dev.tarn.delta;

import dev.tarn.lake.TableFiles;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Chooses the columns that get statistics. Statistics copy values into the log, so a table may
 * leave a column out to keep its values private.
 */
final class StatisticsColumns {
  /** A comma, or one name of a dotted path. A name in backticks may hold any character. */
  private static final Pattern TOKEN = Pattern.compile("(,)|`((?:[^`]|``)*+)`|[^\\s.,`]+");

  /** A field that is no struct, by its names in lower case and by its names in data files. */
  private record Leaf(List<String> logical, List<String> physical) {}

  private StatisticsColumns() {}

  /** The columns' paths in data files. The version is -1 for a table that is being created. */
  static Set<List<String>> of(
      TableFiles access, long version, DeltaMetadata metadata, WriteProperties properties) {
    boolean mapped = KernelInternals.usesColumnMapping(metadata);
    Stream<Leaf> leaves =
        metadata.schema().fields().stream()
            .filter(
                field ->
                    metadata.partitionColumns().stream()
                        .noneMatch(field.getName()::equalsIgnoreCase))
            .flatMap(field -> leaves(new Leaf(List.of(), List.of()), field, mapped));
    Set<List<String>> paths = new HashSet<>();
    properties
        .namedStatisticsColumns()
        .map(StatisticsColumns::parse)
        .map(named -> leaves.filter(leaf -> isBelowAny(leaf.logical(), named)))
        .orElseGet(() -> leaves.limit(properties.leadingStatisticsColumns()))
        .forEach(leaf -> paths.add(leaf.physical()));
    // The protocol requires statistics for the columns that a table is clustered by.
    if (version >= 0 && metadata.protocol().supportsClustering()) {
      KernelEngine engine = new KernelEngine(access);
      engine
          .run(engine.load(version)::getClusteringColumnInfos)
          .orElse(List.of())
          .forEach(column -> paths.add(List.of(column.getPhysicalColumn().getNames())));
    }
    return paths;
  }

  /** A list or a map counts as one column. */
  private static Stream<Leaf> leaves(Leaf parent, StructField field, boolean mapped) {
    Leaf own =
        new Leaf(
            append(parent.logical(), field.getName().toLowerCase(Locale.ROOT)),
            append(
                parent.physical(), mapped ? KernelInternals.physicalName(field) : field.getName()));
    return field.getDataType() instanceof StructType struct && !struct.fields().isEmpty()
        ? struct.fields().stream().flatMap(child -> leaves(own, child, mapped))
        : Stream.of(own);
  }

  private static List<String> append(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }

  private static boolean isBelowAny(List<String> path, Set<List<String>> named) {
    for (int length = 1; length <= path.size(); length++) {
      if (named.contains(path.subList(0, length))) {
        return true;
      }
    }
    return false;
  }

  private static Set<List<String>> parse(String list) {
    Set<List<String>> paths = new HashSet<>();
    List<String> path = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(list.toLowerCase(Locale.ROOT) + ","); token.find(); ) {
      if (token.group(1) != null) {
        paths.add(List.copyOf(path));
        path.clear();
      } else {
        path.add(token.group(2) != null ? token.group(2).replace("``", "`") : token.group());
      }
    }
    return paths;
  }
}
