package dev.tarn.api.plan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A query's plan, as EXPLAIN shows it. Its texts contain no credentials, and their control
 * characters are escaped.
 *
 * @param root the operator that gives the result
 * @param ctes the plans that are computed once and read in several places
 * @param notes remarks on choices that the tree does not show
 */
public record Plan(Node root, List<Node> ctes, List<String> notes) {
  /**
   * One operator.
   *
   * @param operator its kind, such as {@code Scan} or {@code Join inner}
   * @param subject what it works on, such as a table or a condition, or empty text
   * @param details further lines, such as a scan's columns and filters
   * @param estimatedRows the planner's guess, which an operator that it did not plan lacks
   * @param actual what it did, if the query ran under EXPLAIN ANALYZE
   */
  public record Node(
      String operator,
      String subject,
      List<String> details,
      OptionalLong estimatedRows,
      Optional<Actual> actual,
      List<Node> inputs) {
    /** Returns this node and all nodes below it. Each node comes before its inputs. */
    public List<Node> descendants() {
      List<Node> nodes = new ArrayList<>(List.of(this));
      for (int i = 0; i < nodes.size(); i++) {
        nodes.addAll(nodes.get(i).inputs());
      }
      return nodes;
    }
  }

  /**
   * What an operator did, over all its runs and threads.
   *
   * @param runs how often it ran, which is 0 where the answer did not need it
   * @param time spent in its own code, summed over the threads
   * @param serialTime the part of that time in which no other thread could help
   * @param figures what else it counted, such as {@code row groups skipped}
   */
  public record Actual(
      int runs,
      long rows,
      Duration time,
      Duration serialTime,
      long peakBytes,
      Map<String, Long> figures) {}

  /** The lines of plain EXPLAIN. */
  public String toText() {
    return PlanText.of(this);
  }

  /**
   * Returns the plan as one JSON object, whose members have the names of these records' components.
   */
  public String toJson() {
    return PlanJson.of(this);
  }

  /**
   * Returns an HTML page that draws the tree. The page has no script, and loads no other resource.
   */
  public String toHtml() {
    return PlanPage.of(this);
  }
}
