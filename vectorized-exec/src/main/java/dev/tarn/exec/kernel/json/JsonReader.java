package dev.tarn.exec.kernel.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tarn.api.TarnException;
import dev.tarn.api.type.ScalarType;
import dev.tarn.exec.kernel.Bytes;
import dev.tarn.exec.kernel.Errors;
import dev.tarn.exec.kernel.literal.JsonText;
import dev.tarn.runtime.memory.HeapCharge;
import dev.tarn.runtime.memory.HeapSize;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One value inside JSON text, which can be read once. */
public final class JsonReader {

  private final JsonParser parser;
  private final HeapCharge heap;

  /** Does something with a value. */
  public interface Action {
    void accept(JsonReader value) throws IOException;
  }

  private JsonReader(JsonParser parser, HeapCharge heap) {
    this.heap = heap;
    this.parser = parser;
  }

  /** Runs an action on the value at a path, and says whether there is one. */
  public static boolean visit(Bytes text, JsonPath path, HeapCharge heap, Action action) {
    heap.addBriefly(HeapSize.parserBuffers(text.length()));
    try (JsonParser parser = JsonText.open(text)) {
      if (parser.nextToken() == null) {
        throw Errors.unreadable(text, ScalarType.JSON);
      }
      return new JsonReader(parser, heap).descend(path.steps(), action);
    } catch (IOException _) {
      throw Errors.unreadable(text, ScalarType.JSON);
    }
  }

  private boolean descend(List<JsonPath.Step> steps, Action action) throws IOException {
    for (int i = 0; i < steps.size(); i++) {
      JsonPath.Step step = steps.get(i);
      if (isArray() && step.index().orElse(0) < 0) {
        // Counting the elements consumes the parser's input, so the rest of the path is followed in
        // a copy.
        Bytes array = copy(new Bytes(heap));
        List<JsonPath.Step> rest = new ArrayList<>(steps.subList(i + 1, steps.size()));
        visit(
            array,
            JsonPath.ROOT,
            heap,
            whole ->
                rest.addFirst(
                    JsonPath.ofIndex(whole.length() + step.index().getAsLong())
                        .steps()
                        .getFirst()));
        return rest.getFirst().index().getAsLong() >= 0
            && visit(array, new JsonPath(rest), heap, action);
      }
      if (!enter(step)) {
        return false;
      }
    }
    action.accept(this);
    return true;
  }

  private boolean enter(JsonPath.Step step) throws IOException {
    boolean byKey = isObject();
    if (byKey ? step.key() == null : !isArray() || step.index().isEmpty()) {
      return false;
    }
    for (long index = 0; nextMember(); index++) {
      if (byKey ? key().equals(step.key()) : index == step.index().getAsLong()) {
        return true;
      }
      parser.skipChildren();
    }
    return false;
  }

  /** Moves to the next value of an array or object, after the one before was read or skipped. */
  public boolean nextMember() throws IOException {
    TarnException.throwIfInterrupted();
    return !parser.nextValue().isStructEnd();
  }

  /** The key of the current member of an object. */
  public String key() throws IOException {
    return parser.currentName();
  }

  public void skip() throws IOException {
    parser.skipChildren();
  }

  public boolean isNull() {
    return parser.hasToken(JsonToken.VALUE_NULL);
  }

  public boolean isArray() {
    return parser.hasToken(JsonToken.START_ARRAY);
  }

  public boolean isObject() {
    return parser.hasToken(JsonToken.START_OBJECT);
  }

  /** PostgreSQL's name for the kind of value. */
  public String kind() {
    return switch (parser.currentToken()) {
      case START_OBJECT -> "object";
      case START_ARRAY -> "array";
      case VALUE_STRING -> "string";
      case VALUE_TRUE, VALUE_FALSE -> "boolean";
      case VALUE_NULL -> "null";
      default -> "number";
    };
  }

  /** DuckDB's name for the kind of value. */
  public String typeName() throws IOException {
    return switch (parser.currentToken()) {
      case VALUE_STRING -> "VARCHAR";
      case VALUE_NUMBER_INT -> parser.getText().startsWith("-") ? "BIGINT" : "UBIGINT";
      case VALUE_NUMBER_FLOAT -> "DOUBLE";
      default -> kind().toUpperCase(Locale.ROOT);
    };
  }

  /** The number of elements, or 0 if this is not an array. */
  public long length() throws IOException {
    long length = 0;
    for (boolean counts = isArray(); counts && nextMember(); skip()) {
      length++;
    }
    return length;
  }

  /** Appends a string without its quotes and escapes, and any other value as JSON. */
  public Bytes text(Bytes out) throws IOException {
    return parser.hasToken(JsonToken.VALUE_STRING) ? characters(out) : copy(out);
  }

  private Bytes characters(Bytes out) throws IOException {
    char[] characters = parser.getTextCharacters();
    int end = parser.getTextOffset() + parser.getTextLength();
    for (int at = parser.getTextOffset(); at < end; ) {
      int codePoint = Character.codePointAt(characters, at, end);
      out.appendCodePoint(codePoint);
      at += Character.charCount(codePoint);
    }
    return out;
  }

  /** Appends the value as JSON with no spaces. */
  public Bytes copy(Bytes out) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_STRING)) {
      return JsonWriter.quote(characters(new Bytes(heap)), out);
    }
    if (!isArray() && !isObject()) {
      return characters(out);
    }
    boolean hasKeys = isObject();
    out.append(hasKeys ? '{' : '[');
    for (String separator = ""; nextMember(); separator = ",") {
      out.append(separator);
      if (hasKeys) {
        JsonWriter.quote(Bytes.of(key()), out).append(':');
      }
      copy(out);
    }
    return out.append(hasKeys ? '}' : ']');
  }

  /** The value as maps, lists, numbers without trailing zeros, and the JSON of anything else. */
  Object tree() throws IOException {
    heap.add(
        HeapSize.JSON_NODE
            + (parser.currentName() == null ? 0 : HeapSize.charArray(key().length())));
    if (isObject()) {
      Map<String, Object> members = new HashMap<>();
      while (nextMember()) {
        members.put(key(), tree());
      }
      return members;
    }
    if (isArray()) {
      List<Object> elements = new ArrayList<>();
      while (nextMember()) {
        elements.add(tree());
      }
      return elements;
    }
    return parser.currentToken().isNumeric()
        ? parser.getDecimalValue().stripTrailingZeros()
        : copy(new Bytes(heap)).toString();
  }
}
