package dev.tarn.api.plan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Draws a plan as an indented tree. */
final class PlanText {
  private static final double KIB = 1024;

  private PlanText() {}

  static String of(Plan plan) {
    List<String> lines = new ArrayList<>();
    draw(plan.root(), "", "", lines);
    plan.ctes().forEach(cte -> draw(cte, "", "", lines));
    total(plan).ifPresent(lines::add);
    lines.addAll(plan.notes());
    return String.join("\n", lines);
  }

  private static void draw(Plan.Node node, String firstPrefix, String prefix, List<String> lines) {
    StringJoiner numbers = new StringJoiner("; ", "  (", ")").setEmptyValue("");
    node.actual()
        .ifPresent(
            actual ->
                numbers.add(
                    actual.runs() == 0 ? "not run" : rows(actual.rows()) + ", " + cost(actual)));
    node.estimatedRows().ifPresent(rows -> numbers.add("~" + rows(rows)));
    lines.add(firstPrefix + (node.operator() + " " + node.subject()).stripTrailing() + numbers);
    String margin = prefix + (node.inputs().isEmpty() ? "    " : "│   ");
    node.details().forEach(detail -> lines.add(margin + detail));
    Map<String, Long> figures = node.actual().map(Plan.Actual::figures).orElse(Map.of());
    if (!figures.isEmpty()) {
      lines.add(
          figures.entrySet().stream()
              .map(PlanText::figure)
              .collect(Collectors.joining(", ", margin, "")));
    }
    for (int i = 0; i < node.inputs().size(); i++) {
      boolean last = i == node.inputs().size() - 1;
      draw(
          node.inputs().get(i),
          prefix + (last ? "└─ " : "├─ "),
          prefix + (last ? "   " : "│  "),
          lines);
    }
  }

  static String figure(Map.Entry<String, Long> figure) {
    return String.format(Locale.ROOT, "%s: %,d", figure.getKey(), figure.getValue());
  }

  static String rows(long rows) {
    return String.format(Locale.ROOT, rows == 1 ? "%,d row" : "%,d rows", rows);
  }

  /** The time of all operators, if they ran. */
  static Optional<String> total(Plan plan) {
    List<Plan.Actual> all =
        plan.root().descendants().stream().flatMap(node -> node.actual().stream()).toList();
    return all.stream()
        .map(Plan.Actual::time)
        .reduce(Duration::plus)
        .map(
            sum ->
                "In all, summed over threads: "
                    + time(
                        sum,
                        all.stream()
                            .map(Plan.Actual::serialTime)
                            .reduce(Duration.ZERO, Duration::plus)));
  }

  private static String time(Duration all, Duration serial) {
    double share = Math.min(1, serial.toNanos() / Math.max(1, (double) all.toNanos()));
    return String.format(Locale.ROOT, "%.1f ms, %.0f%% serial", all.toNanos() / 1e6, 100 * share);
  }

  /** The time and the memory. */
  static String cost(Plan.Actual actual) {
    double kibibytes = actual.peakBytes() / KIB;
    return String.format(
        Locale.ROOT,
        "%s, %.1f %s%s",
        time(actual.time(), actual.serialTime()),
        kibibytes < KIB ? kibibytes : kibibytes / KIB,
        kibibytes < KIB ? "KiB" : "MiB",
        actual.runs() > 1 ? ", " + actual.runs() + " runs" : "");
  }
}
