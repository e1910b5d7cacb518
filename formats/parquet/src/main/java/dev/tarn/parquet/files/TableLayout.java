package dev.tarn.parquet.files;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.type.DecimalType;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import dev.tarn.parquet.DataFile;
import dev.tarn.parquet.TableColumn;
import dev.tarn.parquet.metadata.Footer;
import dev.tarn.storage.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a set of plain files: the union of theirs, then partition keys, then those asked
 * for.
 */
final class TableLayout {
  /** What is kept of a file's footer. Files with the same columns or partition types share them. */
  record Outline(Entry file, List<Field> columns, Map<String, String> partitionTypes, long rows) {
    boolean has(String name) {
      return columns.stream().anyMatch(column -> key(column.name()).equals(key(name)));
    }
  }

  private record PlainFile(Entry file, Map<Integer, @Nullable Object> constants)
      implements DataFile {
    @Override
    public boolean hasInferredTypes() {
      return true;
    }
  }

  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final List<TableColumn> columns = new ArrayList<>();
  private final List<PlainFile> files;
  private final Map<Integer, Type> numberTypes = new HashMap<>();
  private final boolean addsZone;

  /**
   * Lays the files out.
   *
   * @param footers goes through the files' footers again, which only a conflict of types needs
   */
  TableLayout(List<Outline> outlines, Options options, Consumer<Consumer<Footer>> footers) {
    files =
        outlines.stream().map(outline -> new PlainFile(outline.file(), new HashMap<>())).toList();
    TypeUnion stored = addStoredColumns(new TypeUnion(), outlines);
    if (stored.hasConflict()) {
      // Writers give a column of only NULLs any type, so the files that have values decide.
      TypeUnion ofValues = new TypeUnion();
      footers.accept(footer -> ofValues.add(footer.columnsWithValues()));
      stored = addStoredColumns(ofValues, outlines);
    }
    addsZone = stored.addsZone();
    for (Field field : stored.columns()) {
      Type type = field.type();
      if (options.binaryAsString()) {
        type = replace(type, ScalarType.BINARY, ScalarType.VARCHAR);
      } else if (options.stringAsBinary()) {
        type = replace(type, ScalarType.VARCHAR, ScalarType.BINARY);
      }
      fields.put(key(field.name()), new Field(field.name(), type));
    }
    fields.values().forEach(field -> columns.add(TableColumn.named(field.name(), field.type())));
    if (options.filename()) {
      addConstant(
          new Field("filename", ScalarType.VARCHAR), file -> files.get(file).file().location());
    }
    if (options.rowNumber()) {
      add(new Field("file_row_number", ScalarType.BIGINT), TableColumn.POSITION);
    }
    if (options.hivePartitioning()) {
      addPartitions(
          new HivePartitions(files.stream().map(file -> file.file().location()).toList()),
          outlines);
    }
    if (columns.isEmpty()) {
      throw new TarnException(
          SqlState.DATA_EXCEPTION,
          "Cannot read '%s': it has no columns".formatted(files.getFirst().file().location()));
    }
  }

  List<Field> fields() {
    return List.copyOf(fields.values());
  }

  List<TableColumn> columns() {
    return columns;
  }

  List<? extends DataFile> files() {
    return files;
  }

  /** For each partition key that is text of digits, by its column, the type of those numbers. */
  Map<Integer, Type> numberTypes() {
    return numberTypes;
  }

  /** Whether some values are read in the session's zone, as no other engine would read them. */
  boolean addsZone() {
    return addsZone;
  }

  private static TypeUnion addStoredColumns(TypeUnion union, List<Outline> outlines) {
    List<Field> previous = List.of();
    for (Outline outline : outlines) {
      if (!outline.columns().equals(previous)) {
        previous = outline.columns();
        union.add(previous);
      }
    }
    return union;
  }

  private static Set<Type> declaredTypes(String key, List<Outline> outlines) {
    return outlines.stream()
        .map(Outline::partitionTypes)
        .distinct()
        .flatMap(types -> types.entrySet().stream())
        .filter(declared -> declared.getKey().equalsIgnoreCase(key))
        .map(declared -> PartitionText.typeNamed(declared.getValue()))
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  /** A key that every file stores as a column is read from there. */
  private void addPartitions(HivePartitions partitions, List<Outline> outlines) {
    for (String key : partitions.keys()) {
      Field stored = fields.get(key(key));
      if (stored == null) {
        Type type = partitions.type(key, declaredTypes(key, outlines));
        Type number = type == ScalarType.VARCHAR ? partitions.numberType(key) : null;
        if (number != null) {
          numberTypes.put(columns.size(), number);
        }
        addConstant(new Field(key, type), file -> partitions.value(key, file, type));
      } else if (outlines.stream().anyMatch(outline -> !outline.has(key))) {
        throw new TarnException(
            SqlState.DUPLICATE_COLUMN,
            "\"%s\" is a partition folder's key, and a column in only some of the files. Set hive_partitioning => false to ignore the folders"
                .formatted(key));
      }
    }
  }

  private void addConstant(Field field, IntFunction<@Nullable Object> valueInFile) {
    for (int file = 0; file < files.size(); file++) {
      files.get(file).constants().put(columns.size(), valueInFile.apply(file));
    }
    add(field, TableColumn.named(field.name(), field.type()));
  }

  private void add(Field field, TableColumn column) {
    if (fields.putIfAbsent(key(field.name()), field) != null) {
      throw new TarnException(
          SqlState.DUPLICATE_COLUMN,
          "The option %s adds a column whose name the files use already".formatted(field.name()));
    }
    columns.add(column);
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static Type replace(Type type, Type from, Type to) {
    return switch (type) {
      case ListType list -> new ListType(replace(list.element(), from, to));
      case MapType map -> new MapType(replace(map.key(), from, to), replace(map.value(), from, to));
      case StructType struct ->
          new StructType(
              struct.fields().stream()
                  .map(field -> new Field(field.name(), replace(field.type(), from, to)))
                  .toList());
      case ScalarType _, DecimalType _ -> type.equals(from) ? to : type;
    };
  }
}
