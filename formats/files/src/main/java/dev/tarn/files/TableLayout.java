package dev.tarn.files;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.Type;
import dev.tarn.storage.Entry;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table that is made of plain files. First come the files' own columns, matched by
 * name, then the columns that options ask for, and then the Hive partition keys.
 */
public final class TableLayout {
  /**
   * What a format has found out about one file.
   *
   * @param partitionTypes the types that the file's writer recorded for partition keys, by key
   */
  public record FileInfo(Entry file, List<Field> columns, Map<String, String> partitionTypes) {
    boolean has(String name) {
      return columns.stream().anyMatch(column -> key(column.name()).equals(key(name)));
    }
  }

  /**
   * Which columns are added to those that the files store.
   *
   * @param filename the column {@code filename}
   * @param rowNumber the column {@code file_row_number}
   * @param hivePartitioning a column for each key of the {@code key=value} folders
   */
  public record ExtraColumns(boolean filename, boolean rowNumber, boolean hivePartitioning) {}

  /**
   * One file of the table.
   *
   * @param constants the values that all its rows have and that it does not store, by column index
   */
  public record TableFile(Entry file, Map<Integer, @Nullable Object> constants) {}

  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final List<TableFile> files;
  private final Map<Integer, Type> numberTypes = new HashMap<>();
  private final int rowNumberColumn;
  private final boolean addsZone;

  /**
   * Matches the columns of the files.
   *
   * @param readAs gives the type in which a stored column is read, if the format's options change
   *     it
   * @param columnsWithValues passes, for each file, the columns that have a value other than NULL
   *     to its argument. It is called only if the files' types conflict, so it may be slow.
   */
  public TableLayout(
      List<FileInfo> schemas,
      ExtraColumns options,
      UnaryOperator<Type> readAs,
      Consumer<Consumer<List<Field>>> columnsWithValues) {
    files = schemas.stream().map(schema -> new TableFile(schema.file(), new HashMap<>())).toList();
    TypeUnion stored = addStoredColumns(new TypeUnion(), schemas);
    if (stored.hasConflict()) {
      // Writers give a column of only NULLs any type, so the files that have values decide.
      TypeUnion ofValues = new TypeUnion();
      columnsWithValues.accept(ofValues::add);
      stored = addStoredColumns(ofValues, schemas);
    }
    addsZone = stored.addsZone();
    for (Field field : stored.columns()) {
      fields.put(key(field.name()), new Field(field.name(), readAs.apply(field.type())));
    }
    if (options.filename()) {
      addConstant(
          new Field("filename", ScalarType.VARCHAR), file -> files.get(file).file().location());
    }
    rowNumberColumn = options.rowNumber() ? fields.size() : -1;
    if (options.rowNumber()) {
      add(new Field("file_row_number", ScalarType.BIGINT));
    }
    if (options.hivePartitioning()) {
      addPartitions(
          new HivePartitions(files.stream().map(file -> file.file().location()).toList()), schemas);
    }
    if (fields.isEmpty()) {
      throw new TarnException(
          SqlState.DATA_EXCEPTION,
          "Cannot read '%s': it has no columns".formatted(files.getFirst().file().location()));
    }
  }

  public List<Field> fields() {
    return List.copyOf(fields.values());
  }

  /** The index of the column {@code file_row_number}, or -1 if there is none. */
  public int rowNumberColumn() {
    return rowNumberColumn;
  }

  public List<TableFile> files() {
    return files;
  }

  /**
   * For each VARCHAR partition key whose values are all digits, the type that holds them as
   * numbers, by column index.
   */
  public Map<Integer, Type> numberTypes() {
    return numberTypes;
  }

  /**
   * Whether some values with no time zone are read in the session's zone. Other engines would not
   * do that.
   */
  public boolean addsZone() {
    return addsZone;
  }

  private static TypeUnion addStoredColumns(TypeUnion union, List<FileInfo> schemas) {
    List<Field> previous = List.of();
    for (FileInfo schema : schemas) {
      if (!schema.columns().equals(previous)) {
        previous = schema.columns();
        union.add(previous);
      }
    }
    return union;
  }

  private static Set<Type> declaredTypes(String key, List<FileInfo> schemas) {
    return schemas.stream()
        .map(FileInfo::partitionTypes)
        .distinct()
        .flatMap(types -> types.entrySet().stream())
        .filter(declared -> declared.getKey().equalsIgnoreCase(key))
        .map(declared -> PartitionText.typeNamed(declared.getValue()))
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  /** A key that every file stores as a column is read from there. */
  private void addPartitions(HivePartitions partitions, List<FileInfo> schemas) {
    for (String key : partitions.keys()) {
      Field stored = fields.get(key(key));
      if (stored == null) {
        Type type = partitions.type(key, declaredTypes(key, schemas));
        Type number = type == ScalarType.VARCHAR ? partitions.numberType(key) : null;
        if (number != null) {
          numberTypes.put(fields.size(), number);
        }
        addConstant(new Field(key, type), file -> partitions.value(key, file, type));
      } else if (schemas.stream().anyMatch(schema -> !schema.has(key))) {
        throw new TarnException(
            SqlState.DUPLICATE_COLUMN,
            "\"%s\" is a partition folder's key, and a column in only some of the files. Set hive_partitioning => false to ignore the folders"
                .formatted(key));
      }
    }
  }

  private void addConstant(Field field, IntFunction<@Nullable Object> valueInFile) {
    for (int file = 0; file < files.size(); file++) {
      files.get(file).constants().put(fields.size(), valueInFile.apply(file));
    }
    add(field);
  }

  private void add(Field field) {
    if (fields.putIfAbsent(key(field.name()), field) != null) {
      throw new TarnException(
          SqlState.DUPLICATE_COLUMN,
          "The option %s adds a column whose name the files use already".formatted(field.name()));
    }
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
