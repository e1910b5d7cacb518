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
import dev.tarn.storage.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a set of plain files: the union of theirs, then partition keys, then those asked
 * for.
 */
final class TableLayout {
  /** What is kept of a file's footer. Files with the same columns share their list. */
  record Outline(Entry file, List<Field> columns, long rows) {
    boolean has(String name) {
      return columns.stream().anyMatch(column -> key(column.name()).equals(key(name)));
    }
  }

  private record PlainFile(Entry file, Map<Integer, @Nullable Object> constants)
      implements DataFile {}

  private final List<Outline> outlines;
  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final List<TableColumn> columns = new ArrayList<>();
  private final List<PlainFile> files;

  TableLayout(List<Outline> outlines, Options options) {
    this.outlines = outlines;
    files =
        outlines.stream().map(outline -> new PlainFile(outline.file(), new HashMap<>())).toList();
    addStoredColumns();
    if (options.binaryAsString()) {
      fields.replaceAll((_, field) -> new Field(field.name(), asText(field.type())));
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
          new HivePartitions(files.stream().map(file -> file.file().location()).toList()));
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

  private void addStoredColumns() {
    List<Field> previous = List.of();
    for (Outline outline : outlines) {
      if (!outline.columns().equals(previous)) {
        previous = outline.columns();
        for (Field field : previous) {
          if (!TypeUnion.add(fields, field)) {
            throw conflict(outline, field);
          }
        }
      }
    }
  }

  private TarnException conflict(Outline outline, Field field) {
    Type earlier = Objects.requireNonNull(fields.get(key(field.name()))).type();
    Outline first =
        outlines.stream().filter(other -> other.has(field.name())).findFirst().orElseThrow();
    return new TarnException(
        SqlState.DATATYPE_MISMATCH,
        "The column \"%s\" is %s in '%s' but %s in the files from '%s', and no type holds both exactly"
            .formatted(
                field.name(),
                field.type(),
                outline.file().location(),
                earlier,
                first.file().location()));
  }

  /** A key that every file stores as a column is read from there. */
  private void addPartitions(HivePartitions partitions) {
    for (String key : partitions.keys()) {
      Field stored = fields.get(key(key));
      if (stored == null) {
        Type type = partitions.inferType(key);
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

  private static Type asText(Type type) {
    return switch (type) {
      case ListType list -> new ListType(asText(list.element()));
      case MapType map -> new MapType(asText(map.key()), asText(map.value()));
      case StructType struct ->
          new StructType(
              struct.fields().stream()
                  .map(field -> new Field(field.name(), asText(field.type())))
                  .toList());
      case ScalarType _, DecimalType _ -> type == ScalarType.BINARY ? ScalarType.VARCHAR : type;
    };
  }
}
