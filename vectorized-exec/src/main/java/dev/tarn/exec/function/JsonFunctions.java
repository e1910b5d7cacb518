package dev.tarn.exec.function;

import dev.tarn.api.column.ColumnBuilder;
import dev.tarn.api.column.Values;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.Kernel;
import dev.tarn.exec.kernel.KernelContext;
import dev.tarn.exec.kernel.Row;
import dev.tarn.exec.kernel.RowKernel;
import dev.tarn.exec.kernel.json.JsonContainment;
import dev.tarn.exec.kernel.json.JsonPath;
import dev.tarn.exec.kernel.json.JsonReader;
import dev.tarn.exec.kernel.json.JsonWriter;
import dev.tarn.exec.kernel.literal.JsonText;
import dev.tarn.runtime.memory.HeapCharge;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Functions on JSON. */
final class JsonFunctions {
  /** Sets a row's result from the value that its path leads to. */
  private interface Query {
    void answer(Row row, JsonReader value) throws IOException;
  }

  private JsonFunctions() {}

  static void define(FunctionSection section) {
    defineExtraction(
        section,
        List.of("-> json_extract subscript", "#>", "json_extract_path jsonb_extract_path"),
        "JSON",
        (row, value) -> row.setText(value.copy(row.buffer())));
    defineExtraction(
        section,
        List.of("->> json_extract_string", "#>>", "json_extract_path_text jsonb_extract_path_text"),
        "VARCHAR",
        JsonFunctions::setText);
    defineQueries(section);
    defineTests(section);
    defineMaking(section);
  }

  private static void defineExtraction(
      FunctionSection section, List<String> names, String result, Query query) {
    String what = result.equals("JSON") ? "The value" : "The text of the value";
    section
        .define(
            names.get(0) + "(JSON json, VARCHAR path) -> " + result,
            what
                + " at a key, a path such as `$.a[0]` or a pointer such as `/a/0`, or NULL. A literal path with `[*]` or `.*` gives a list.")
        .typed(
            (signature, arguments) ->
                arguments.get(1).literal() instanceof String path
                        && JsonPath.splitAtWildcards(path).size() > 1
                    ? signature.returning(new ListType(signature.result()))
                    : signature)
        .kernel(
            context ->
                new RowKernel(
                    context.type().isNested()
                        ? JsonFunctions::extractAll
                        : at(JsonFunctions::optionalPath, query)));
    section
        .define(
            names.get(0) + "(JSON json, BIGINT index) -> " + result,
            what + " at an index from 0, or from the end if negative.")
        .rows(at(row -> JsonPath.ofIndex(row.getLong(1)), query));
    section
        .define(
            names.get(1) + "(JSON json, VARCHAR[] steps) -> " + result,
            what + " after these keys and indexes.")
        .rows(at(row -> steps((List<?>) Objects.requireNonNull(row.value(1))), query));
    section
        .define(
            names.get(2) + "(JSON json, VARCHAR steps...) -> " + result,
            what + " after these keys and indexes.")
        .rows(
            at(
                row ->
                    row.count() == 2 && row.text(1).at(0) == '$'
                        ? optionalPath(row)
                        : steps(IntStream.range(1, row.count()).mapToObj(row::string).toList()),
                query));
  }

  private static void extractAll(Row row) {
    collect(
        row.text(0), row.parsed(1, JsonPath::splitAtWildcards), row.heap(), row.results().child(0));
    row.results().endNested();
  }

  private static void collect(
      Bytes json, List<JsonPath> paths, HeapCharge heap, ColumnBuilder found) {
    JsonReader.visit(
        json,
        paths.getFirst(),
        heap,
        value -> {
          if (paths.size() > 1) {
            for (boolean hasMembers = value.isArray() || value.isObject();
                hasMembers && value.nextMember(); ) {
              collect(value.copy(new Bytes(heap)), paths.subList(1, paths.size()), heap, found);
            }
          } else if (found.type() == ScalarType.VARCHAR && value.isNull()) {
            found.appendNull();
          } else {
            Bytes text =
                found.type() == ScalarType.JSON
                    ? value.copy(new Bytes(heap))
                    : value.text(new Bytes(heap));
            text.copyTo(found, 0, text.length());
          }
        });
  }

  private static JsonPath optionalPath(Row row) {
    return row.count() > 1 ? row.parsed(1, JsonPath::parse) : JsonPath.ROOT;
  }

  static JsonPath steps(List<?> texts) {
    return new JsonPath(
        texts.stream()
            .map(
                text ->
                    text == null
                        ? new JsonPath.Step(null, OptionalLong.empty())
                        : JsonPath.Step.of(text.toString()))
            .toList());
  }

  private static RowKernel.Body at(Function<Row, JsonPath> path, Query query) {
    return row -> {
      if (!JsonReader.visit(
          row.text(0), path.apply(row), row.heap(), value -> query.answer(row, value))) {
        row.setNull();
      }
    };
  }

  private static void setText(Row row, JsonReader value) throws IOException {
    if (value.isNull()) {
      row.setNull();
    } else {
      row.setText(value.text(row.buffer()));
    }
  }

  private static void defineQueries(FunctionSection section) {
    section
        .define(
            "json_typeof jsonb_typeof(JSON json) -> VARCHAR",
            "`object`, `array`, `string`, `number`, `boolean` or `null`.")
        .rows(at(JsonFunctions::optionalPath, (row, value) -> row.setText(value.kind())));
    section
        .define(
            "json_type(JSON json, VARCHAR path?) -> VARCHAR",
            "`OBJECT`, `ARRAY`, `VARCHAR`, `BIGINT`, `UBIGINT`, `DOUBLE`, `BOOLEAN` or `NULL`.")
        .rows(at(JsonFunctions::optionalPath, (row, value) -> row.setText(value.typeName())));
    section
        .define(
            "json_array_length jsonb_array_length(JSON json, VARCHAR path?) -> BIGINT",
            "The number of elements, or 0 for anything but an array.")
        .rows(at(JsonFunctions::optionalPath, (row, value) -> row.setLong(value.length())));
    section
        .define("json_keys(JSON json, VARCHAR path?) -> VARCHAR[]", "The keys of an object.")
        .rows(
            at(
                JsonFunctions::optionalPath,
                (row, value) -> {
                  for (boolean hasKeys = value.isObject();
                      hasKeys && value.nextMember();
                      value.skip()) {
                    Values.append(row.results().child(0), value.key());
                  }
                  row.results().endNested();
                }));
    section
        .define("json(JSON json) -> JSON", "The same value with no spaces.")
        .rows(
            at(JsonFunctions::optionalPath, (row, value) -> row.setText(value.copy(row.buffer()))));
  }

  private static void defineTests(FunctionSection section) {
    section
        .define("json_valid(VARCHAR text) -> BOOLEAN", "Whether the text is JSON.")
        .safe()
        .rows(row -> row.setBoolean(JsonText.isValid(row.text(0))));
    section
        .define(
            "json_exists(JSON json, VARCHAR path) -> BOOLEAN",
            "Whether there is a value at the path.")
        .rows(
            row ->
                row.setBoolean(
                    JsonReader.visit(row.text(0), optionalPath(row), row.heap(), _ -> {})));
    section
        .define(
            "@> jsonb_contains(JSON left, JSON right) -> BOOLEAN",
            "Whether the left has all that the right has, at the same paths.")
        .rows(
            row -> row.setBoolean(JsonContainment.contains(row.text(0), row.text(1), row.heap())));
    section
        .define(
            "<@(JSON left, JSON right) -> BOOLEAN",
            "Whether the right has all that the left has, at the same paths.")
        .rows(
            row -> row.setBoolean(JsonContainment.contains(row.text(1), row.text(0), row.heap())));
  }

  private static void defineMaking(FunctionSection section) {
    section
        .define(
            "to_json to_jsonb array_to_json row_to_json json_quote(ANY value) -> JSON",
            "Any value as JSON. Structs and maps become objects.")
        .kernel(
            writing(
                (row, writer) ->
                    row.setText(writer.write(row.column(0), row.slot(0), row.buffer()))));
    section
        .define(
            "json_array json_build_array jsonb_build_array(ANY values?...) -> JSON",
            "The array of the values.")
        .seesNulls()
        .kernel(writing((row, writer) -> writeArguments(row, writer, false)));
    section
        .define(
            "json_object json_build_object jsonb_build_object(ANY keys_and_values?...) -> JSON",
            "The object of alternating keys and values.")
        .seesNulls()
        .kernel(writing((row, writer) -> writeArguments(row, writer, true)));
  }

  private static Function<KernelContext, Kernel> writing(BiConsumer<Row, JsonWriter> body) {
    return context -> {
      JsonWriter writer = new JsonWriter(context);
      return new RowKernel(row -> body.accept(row, writer));
    };
  }

  private static void writeArguments(Row row, JsonWriter writer, boolean hasKeys) {
    if (hasKeys && row.count() % 2 != 0) {
      throw Errors.invalid("A JSON object needs a value for each key");
    }
    Bytes out = row.buffer().append(hasKeys ? '{' : '[');
    for (int i = 0; i < row.count(); i++) {
      if (hasKeys && i % 2 == 0) {
        writer.writeKey(row.column(i), row.slot(i), out.append(i == 0 ? "" : ","));
      } else {
        writer.write(row.column(i), row.slot(i), out.append(i == 0 || hasKeys ? "" : ","));
      }
    }
    row.setText(out.append(hasKeys ? '}' : ']'));
  }
}
