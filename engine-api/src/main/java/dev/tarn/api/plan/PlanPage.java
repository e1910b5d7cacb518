package dev.tarn.api.plan;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Draws a plan as nested boxes that the browser lays out, with the result on top. A card's colour
 * is its share of the time, and the width of the edge above it grows with its rows.
 */
final class PlanPage {
  private static final String SKIPPED = " skipped";
  private static final int WIDEST_EDGE = 26;
  private static final int SUSPECT_ERROR = 10;

  private final StringBuilder page = new StringBuilder();
  private final double totalNanos;
  private final double mostNanos;
  private final double mostRows;

  private PlanPage(List<Plan.Node> nodes) {
    totalNanos = Math.max(1, (double) nodes.stream().mapToLong(PlanPage::nanos).sum());
    mostNanos = (double) nodes.stream().mapToLong(PlanPage::nanos).reduce(1, Math::max);
    mostRows = (double) nodes.stream().mapToLong(PlanPage::rows).reduce(1, Math::max);
  }

  static String of(Plan plan) {
    List<Plan.Node> roots = Stream.concat(Stream.of(plan.root()), plan.ctes().stream()).toList();
    PlanPage writer =
        new PlanPage(roots.stream().flatMap(root -> root.descendants().stream()).toList());
    writer.page.append(head());
    Optional<String> total = PlanText.total(plan);
    if (total.isPresent()) {
      writer.add(
          "<p>%s. Time: <span class=scale></span> from none to the most. A wider edge carries more rows.</p>\n",
          total.get());
    } else {
      writer.page.append(
          "<p>The query has not run. A wider edge is expected to carry more rows.</p>\n");
    }
    plan.notes().forEach(note -> writer.add("<p>%s</p>\n", escape(note)));
    writer.page.append("</header>\n<main>\n");
    roots.forEach(writer::tree);
    return writer.page.append("</main>\n</body>\n</html>").toString();
  }

  private static String head() {
    try (InputStream in = Objects.requireNonNull(PlanPage.class.getResourceAsStream("head.html"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long nanos(Plan.Node node) {
    return node.actual().map(actual -> actual.time().toNanos()).orElse(0L);
  }

  private static long rows(Plan.Node node) {
    return node.actual().map(Plan.Actual::rows).orElse(node.estimatedRows().orElse(0));
  }

  private void tree(Plan.Node node) {
    add(
        "<div class=tree style=\"--edge:%.1fpx\"><div class=edge>%s</div>\n",
        1 + (WIDEST_EDGE - 1) * Math.sqrt(rows(node) / mostRows), edgeLabel(node));
    add(
        "<div class=card style=\"--heat:%.3f\"><h2>%s</h2>",
        nanos(node) / mostNanos, escape(node.operator()));
    node.actual()
        .ifPresent(
            actual ->
                add(
                    "<p class=cost>%s</p>",
                    actual.runs() == 0
                        ? "not run"
                        : String.format(
                            Locale.ROOT,
                            "<b>%.0f%%</b> %s",
                            100 * nanos(node) / totalNanos,
                            PlanText.cost(actual))));
    Stream.concat(Stream.of(node.subject()), node.details().stream())
        .filter(line -> !line.isEmpty())
        .forEach(line -> add("<p class=sql>%s</p>", escape(line)));
    node.actual().ifPresent(actual -> figures(actual.figures()));
    page.append("</div>\n<div class=inputs>");
    node.inputs().forEach(this::tree);
    page.append("</div></div>\n");
  }

  private static String edgeLabel(Plan.Node node) {
    StringJoiner label = new StringJoiner("<br>", "<span>", "</span>");
    Optional<Plan.Actual> ran = node.actual().filter(actual -> actual.runs() > 0);
    ran.ifPresent(actual -> label.add("<b>" + PlanText.rows(actual.rows()) + "</b>"));
    node.estimatedRows()
        .ifPresent(
            estimate -> {
              double error =
                  Math.abs(Math.log(Math.max(1, (double) estimate) / Math.max(1, rows(node))));
              boolean suspect = ran.isPresent() && error >= Math.log(SUSPECT_ERROR);
              label.add(
                  String.format(
                      Locale.ROOT, suspect ? "<mark>est. %,d</mark>" : "est. %,d", estimate));
            });
    return label.toString();
  }

  /**
   * Shows each pair of "read" and "skipped" counters as a bar, and every other counter as a line of
   * text.
   */
  private void figures(Map<String, Long> figures) {
    Map<String, Long> rest = new TreeMap<>(figures);
    figures.forEach(
        (name, skipped) -> {
          String unit =
              name.endsWith(SKIPPED) ? name.substring(0, name.length() - SKIPPED.length()) : null;
          Long read = unit == null ? null : rest.remove(unit + " read");
          if (unit != null && read != null) {
            rest.remove(name);
            add(
                "<p class=figure>%s: %,d of %,d skipped<meter value=%d max=%d></meter></p>",
                escape(unit), skipped, read + skipped, skipped, Math.max(1, read + skipped));
          }
        });
    rest.entrySet()
        .forEach(figure -> add("<p class=figure>%s</p>", escape(PlanText.figure(figure))));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on this module's class path.
  private void add(String format, Object... arguments) {
    page.append(String.format(Locale.ROOT, format, arguments));
  }

  /**
   * Escapes text for the content of an element. No text of the plan is ever written to an
   * attribute.
   */
  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
