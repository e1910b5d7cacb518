package dev.tarn.parquet.variant;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JsonTextTest {
  @Test
  void escapesNamesAndStringsAndKeepsDocumentsApart() {
    String text = "\"\\/\n\r\t\b\f" + (char) 0x1f + "é😀";
    String quoted = "\"\\\"\\\\/\\n\\r\\t\\u0008\\u000c\\u001fé😀\"";
    JsonText json = new JsonText();
    json.object(fields -> fields.accept(text, () -> json.array(2, i -> json.scalar((long) i))));
    assertThat(json.take()).isEqualTo("{" + quoted + ":[0,1]}");
    json.string(text);
    assertThat(json.length()).isEqualTo(quoted.length());
    assertThat(json.take()).isEqualTo(quoted);
    json.scalar(Double.NaN);
    assertThat(json.take()).isEqualTo("\"NaN\"");
    json.scalar(null);
    assertThat(json.take()).isEqualTo("null");
  }
}
