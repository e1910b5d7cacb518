package dev.tarn.api.plan;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** Writes a plan as JSON. */
final class PlanJson {
  /** Has no limit on nesting, because the planner has already limited the depth of the plan. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
          .build();

  private PlanJson() {}

  static String of(Plan plan) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text).useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writeFieldName("root");
      write(plan.root(), json);
      writeNodes("ctes", plan.ctes(), json);
      writeTexts("notes", plan.notes(), json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(Plan.Node node, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("operator", node.operator());
    json.writeStringField("subject", node.subject());
    writeTexts("details", node.details(), json);
    if (node.estimatedRows().isPresent()) {
      json.writeNumberField("estimatedRows", node.estimatedRows().getAsLong());
    }
    if (node.actual().isPresent()) {
      write(node.actual().get(), json);
    }
    writeNodes("inputs", node.inputs(), json);
    json.writeEndObject();
  }

  private static void write(Plan.Actual actual, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("actual");
    json.writeNumberField("runs", actual.runs());
    json.writeNumberField("rows", actual.rows());
    json.writeNumberField("timeNanos", actual.time().toNanos());
    json.writeNumberField("serialTimeNanos", actual.serialTime().toNanos());
    json.writeNumberField("peakBytes", actual.peakBytes());
    json.writeObjectFieldStart("figures");
    for (Map.Entry<String, Long> figure : actual.figures().entrySet()) {
      json.writeNumberField(figure.getKey(), figure.getValue());
    }
    json.writeEndObject();
    json.writeEndObject();
  }

  private static void writeNodes(String name, List<Plan.Node> nodes, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart(name);
    for (Plan.Node node : nodes) {
      write(node, json);
    }
    json.writeEndArray();
  }

  private static void writeTexts(String name, List<String> texts, JsonGenerator json)
      throws IOException {
    json.writeFieldName(name);
    json.writeArray(texts.toArray(String[]::new), 0, texts.size());
  }
}
