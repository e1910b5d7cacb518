package dev.tarn.parquet.files;

import dev.tarn.api.type.Field;
import dev.tarn.files.FileEncoder;
import dev.tarn.parquet.metadata.Footer;
import dev.tarn.parquet.write.ParquetOutput;
import dev.tarn.parquet.write.StoredField;
import dev.tarn.parquet.write.WriteOptions;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Writes Parquet files for COPY and CREATE TABLE, with the options that only Parquet has. */
record ParquetEncoder(WriteOptions options, OptionalLong partRows) implements FileEncoder {
  static final String DISPLAY_NAME = "Parquet";
  static final List<String> OPTION_NAMES = List.of("row_group_size", "compression");

  static ParquetEncoder of(Map<String, String> given) {
    String groupRows = given.get("row_group_size");
    if (groupRows != null && !groupRows.matches("[1-9][0-9]{0,8}")) {
      throw ReadOptions.invalid(
          "The option row_group_size must be a whole number from 1 to 999999999");
    }
    return new ParquetEncoder(
        new WriteOptions(
            WriteOptions.codec(given.getOrDefault("compression", "snappy")), Long.MAX_VALUE),
        groupRows == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(groupRows)));
  }

  @Override
  public String displayName() {
    return DISPLAY_NAME;
  }

  @Override
  public String extension() {
    return ParquetDescriptor.EXTENSION;
  }

  @Override
  public OutputFactory prepare(List<Field> columns, List<Field> partitionKeys) {
    List<StoredField> fields =
        columns.stream().map(column -> StoredField.of(column.name(), column.type())).toList();
    // A folder's name does not show the type of its value, so each footer records it.
    Map<String, String> keyTypes = new TreeMap<>();
    for (Field key : partitionKeys) {
      keyTypes.put(Footer.PARTITION_TYPE + key.name(), key.type().toString());
    }
    WriteOptions withKeyTypes = options.withKeyValues(keyTypes);
    return (file, memory) -> new ParquetOutput(fields, withKeyTypes, memory, file, _ -> {});
  }
}
