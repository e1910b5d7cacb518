package dev.tarn.planner.explain;

import java.util.ArrayList;
import java.util.List;

/** A tree of headings with lines of detail, drawn as text that is safe to print. */
record TextTree(String heading, List<String> details, List<TextTree> children) {
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    draw("", "", lines);
    return lines;
  }

  private void draw(String firstPrefix, String prefix, List<String> lines) {
    lines.add(firstPrefix + SqlText.printable(heading));
    for (String detail : details) {
      lines.add(prefix + (children.isEmpty() ? "    " : "│   ") + SqlText.printable(detail));
    }
    for (int i = 0; i < children.size(); i++) {
      boolean last = i == children.size() - 1;
      children.get(i).draw(prefix + (last ? "└─ " : "├─ "), prefix + (last ? "   " : "│  "), lines);
    }
  }
}
