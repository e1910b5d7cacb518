package dev.tarn.cli;

import org.jline.utils.WCWidth;

/** Makes text from queries and files safe to print, and measures it. */
final class TerminalText {
  private TerminalText() {}

  /** Spells out every character that could move the cursor, or restyle or reorder the screen. */
  static String escape(String text) {
    if (text.chars().noneMatch(TerminalText::isControl)) {
      return text;
    }
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      switch (next) {
        case '\n' -> escaped.append("\\n");
        case '\r' -> escaped.append("\\r");
        case '\t' -> escaped.append("\\t");
        default ->
            escaped.append(
                isControl(next) ? "\\u%04x".formatted((int) next) : String.valueOf(next));
      }
    }
    return escaped.toString();
  }

  /** The controls, the line and paragraph separators, and the overrides of direction. */
  private static boolean isControl(int character) {
    return Character.isISOControl(character)
        || (character >= 0x2028 && character <= 0x202E)
        || (character >= 0x2066 && character <= 0x2069);
  }

  /** How many cells of a terminal escaped text takes. */
  static int width(String text) {
    return text.codePoints().map(WCWidth::wcwidth).map(cells -> Math.max(cells, 0)).sum();
  }
}
