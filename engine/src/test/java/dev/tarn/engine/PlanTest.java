package dev.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.api.plan.Plan;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PlanTest {
  private static final String QUERY =
      "SELECT count(*) FROM range(1000) t(i) WHERE i::VARCHAR <> '<script>&\"' AND 1 / (i + ?) >= 0";

  private final TestEngine tarn = new TestEngine();

  @AfterEach
  void close() {
    tarn.close();
  }

  @Test
  void aPlanIsMadeWithoutRunningTheQuery() {
    Plan plan = tarn.session().plan(QUERY, 0);
    assertThat(plan.root().descendants())
        .extracting(Plan.Node::operator)
        .contains("Aggregate", "Filter");
    assertThat(plan.root().actual()).isEmpty();
    assertThat(plan.toText().lines().toList()).isEqualTo(tarn.rows("EXPLAIN " + QUERY, 0));
    assertThat(tarn.rows("EXPLAIN (FORMAT JSON) " + QUERY, 0)).containsExactly(plan.toJson());
    assertThatThrownBy(() -> tarn.session().plan("DROP TABLE t"))
        .hasMessage("Only a query has a plan");
  }

  @Test
  void jsonHasTheActualRows() throws IOException {
    JsonNode root =
        new ObjectMapper()
            .readTree(tarn.rows("EXPLAIN (ANALYZE, FORMAT JSON) " + QUERY, 1).getFirst())
            .get("root");
    assertThat(root.at("/actual/rows").asLong()).isEqualTo(1);
    assertThat(root.findValuesAsText("rows")).contains("1000");
    assertThat(root.findValuesAsText("subject"))
        .anyMatch(subject -> subject.contains("<script>&\""));
  }

  @Test
  void thePageKeepsTextAsText() {
    assertThat(tarn.rows("EXPLAIN (ANALYZE, FORMAT HTML) " + QUERY, 1).getFirst())
        .startsWith("<!DOCTYPE html>")
        .contains("&lt;script&gt;&amp;", "<b>1,000 rows</b>", "est. ")
        .doesNotContain("<script", "src=", "href=");
  }
}
