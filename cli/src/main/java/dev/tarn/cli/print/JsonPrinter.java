package dev.tarn.cli.print;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.tarn.api.Result;
import dev.tarn.api.type.Field;
import dev.tarn.api.type.Interval;
import dev.tarn.api.type.ScalarType;
import dev.tarn.api.type.StructType;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints one array with an object for each row, each on its own line. Times are in ISO 8601. */
final class JsonPrinter {
  private JsonPrinter() {}

  static void print(Result result, Writer out) throws IOException {
    JsonFactory factory =
        new JsonFactoryBuilder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .rootValueSeparator(",\n ")
            .build();
    List<Field> columns = withDistinctNames(result.columns());
    try (JsonGenerator json = factory.createGenerator(out)) {
      json.writeRaw('[');
      while (result.next()) {
        writeObject(columns, result::get, json);
      }
      json.writeRaw("]\n");
    }
  }

  /** Renames duplicate columns, because most JSON readers keep only one member of each name. */
  private static List<Field> withDistinctNames(List<Field> columns) {
    Set<String> all = columns.stream().map(Field::name).collect(Collectors.toSet());
    Set<String> used = new HashSet<>();
    List<Field> renamed = new ArrayList<>();
    for (Field column : columns) {
      String name = column.name();
      for (int number = 2; used.contains(name) || (number > 2 && all.contains(name)); number++) {
        name = column.name() + "_" + number;
      }
      used.add(name);
      renamed.add(new Field(name, column.type()));
    }
    return renamed;
  }

  private static void writeObject(
      List<Field> fields, IntFunction<@Nullable Object> values, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    for (int i = 0; i < fields.size(); i++) {
      json.writeFieldName(fields.get(i).name());
      write(fields.get(i).type(), values.apply(i), json);
    }
    json.writeEndObject();
  }

  private static void write(Type type, @Nullable Object value, JsonGenerator json)
      throws IOException {
    switch (value) {
      case List<?> fields when type instanceof StructType struct ->
          writeObject(struct.fields(), fields::get, json);
      case List<?> elements -> {
        json.writeStartArray();
        for (Object element : elements) {
          write(type.children().getFirst(), element, json);
        }
        json.writeEndArray();
      }
      case Double number when type == ScalarType.REAL -> json.writeNumber(number.floatValue());
      case LocalTime time -> json.writeString(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
      case LocalDateTime time ->
          json.writeString(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
      case LocalDate _, Instant _, UUID _ -> json.writeString(String.valueOf(value));
      case Interval span ->
          json.writeString(
              "P"
                  + span.months()
                  + "M"
                  + span.days()
                  + "DT"
                  + BigDecimal.valueOf(span.micros(), 6).stripTrailingZeros().toPlainString()
                  + "S");
      case null, default -> json.writeObject(value);
    }
  }
}
