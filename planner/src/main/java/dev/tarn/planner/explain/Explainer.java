package dev.tarn.planner.explain;

import dev.tarn.exec.runtime.Execution;
import dev.tarn.exec.runtime.Operator;
import dev.tarn.exec.runtime.OperatorProfile;
import dev.tarn.planner.estimate.Estimator;
import dev.tarn.planner.logical.Cte;
import dev.tarn.planner.logical.Lists;
import dev.tarn.planner.logical.LogicalPlan;
import dev.tarn.planner.logical.Rel;
import dev.tarn.planner.logical.Rows;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Writes the text of EXPLAIN and EXPLAIN ANALYZE for one plan. */
public final class Explainer {
  private static final double KIB = 1024;

  private final LogicalPlan plan;
  private final NodeText text;
  private final Estimator estimator = new Estimator();

  public Explainer(LogicalPlan plan, ZoneId zone) {
    this.plan = plan;
    text = new NodeText(plan, zone);
  }

  /** The logical tree, then that of each CTE, and then some notes. */
  public String explain(List<String> notes) {
    List<String> lines = tree(plan.root()).lines();
    for (Cte cte : plan.ctes()) {
      String heading = "CTE " + cte.name() + ", computed once";
      lines.addAll(new TextTree(heading, List.of(), List.of(tree(cte.plan()))).lines());
    }
    notes.forEach(note -> lines.add(SqlText.printable(note)));
    return String.join("\n", lines);
  }

  private TextTree tree(Rel node) {
    String heading = heading(NodeText.name(node), node) + "  (" + estimate(node) + ")";
    return new TextTree(heading, text.details(node), Lists.map(node.inputs(), this::tree));
  }

  private String heading(String name, Rel node) {
    return (name + " " + text.subject(node)).stripTrailing();
  }

  private String estimate(Rel node) {
    double rows = Rows.isEmpty(node) ? 0 : estimator.rows(node);
    return "~" + rowCount(Math.round(rows));
  }

  private static String rowCount(long rows) {
    return String.format(Locale.ROOT, rows == 1 ? "%,d row" : "%,d rows", rows);
  }

  /**
   * The operators as they ran.
   *
   * @param origins the node that each operator completes; helpers below it have none
   */
  public String analyze(Operator root, Map<Operator, Rel> origins, Execution execution) {
    Set<Operator> shown = Collections.newSetFromMap(new IdentityHashMap<>());
    return String.join("\n", tree(root, origins, execution, shown).lines());
  }

  private TextTree tree(
      Operator operator, Map<Operator, Rel> origins, Execution execution, Set<Operator> shown) {
    if (!shown.add(operator)) {
      return new TextTree(operator.name() + ", shown above", List.of(), List.of());
    }
    Rel node = origins.get(operator);
    OperatorProfile profile = execution.profile(operator);
    String heading = operator.name();
    List<String> details = new ArrayList<>();
    if (node != null) {
      heading = heading(heading, node);
      details.addAll(text.details(node));
    }
    heading += "  (" + measurements(profile) + (node == null ? "" : "; " + estimate(node)) + ")";
    if (!profile.figures().isEmpty()) {
      details.add(
          String.join(
              ", ",
              Lists.map(
                  profile.figures().entrySet(),
                  each -> String.format(Locale.ROOT, "%s: %,d", each.getKey(), each.getValue()))));
    }
    return new TextTree(
        heading,
        details,
        Lists.map(operator.inputs(), each -> tree(each, origins, execution, shown)));
  }

  private static String measurements(OperatorProfile profile) {
    if (profile.runs() == 0) {
      return "not run";
    }
    double kibibytes = profile.peakBytes() / KIB;
    return String.format(
        Locale.ROOT,
        "%s, %.1f ms, %.1f %s%s",
        rowCount(profile.rows()),
        profile.nanos() / 1e6,
        kibibytes < KIB ? kibibytes : kibibytes / KIB,
        kibibytes < KIB ? "KiB" : "MiB",
        profile.runs() > 1 ? ", " + profile.runs() + " runs" : "");
  }
}
