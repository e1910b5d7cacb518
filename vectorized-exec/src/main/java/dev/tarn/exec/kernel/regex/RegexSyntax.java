package dev.tarn.exec.kernel.regex;

import dev.tarn.api.SqlState;
import dev.tarn.api.TarnException;
import dev.tarn.exec.kernel.Errors;
import java.util.Map;

/** Translates SQL's dialects of patterns into Java's, which the matcher reads. */
public final class RegexSyntax {
  private static final int MAX_LENGTH = 1 << 20;
  private static final Map<String, String> CLASSES =
      Map.ofEntries(
          Map.entry("alnum", "\\p{Alnum}"),
          Map.entry("alpha", "\\p{Alpha}"),
          Map.entry("ascii", "\\p{ASCII}"),
          Map.entry("blank", "\\p{Blank}"),
          Map.entry("cntrl", "\\p{Cntrl}"),
          Map.entry("digit", "\\p{Digit}"),
          Map.entry("graph", "\\p{Graph}"),
          Map.entry("lower", "\\p{Lower}"),
          Map.entry("print", "\\p{Print}"),
          Map.entry("punct", "\\p{Punct}"),
          Map.entry("space", "\\p{Space}"),
          Map.entry("upper", "\\p{Upper}"),
          Map.entry("word", "\\w"),
          Map.entry("xdigit", "\\p{XDigit}"));

  private RegexSyntax() {}

  /** PostgreSQL's and RE2's syntax, where it means something else in Java's. */
  static String toJava(String source, boolean multiline) {
    if (source.length() > MAX_LENGTH) {
      throw invalid(source, "it has more than a million characters");
    }
    String end = multiline || source.matches("(?s).*\\(\\?[a-z]*m[a-z]*[:)].*") ? "$" : "\\z";
    StringBuilder java = new StringBuilder();
    for (int at = 0; at < source.length(); at++) {
      char character = source.charAt(at);
      if (character == '\\' && at + 1 < source.length()) {
        at = copyEscape(source, at, java);
      } else if (character == '[') {
        at = copyClass(source, at, java);
      } else if (source.startsWith("(?P<", at)) {
        java.append('(');
        at = Math.max(at + 1, source.indexOf('>', at));
      } else if (character == '{'
          && !(at + 1 < source.length() && Character.isDigit(source.charAt(at + 1)))) {
        java.append("\\{");
      } else {
        java.append(character == '$' ? end : character);
      }
    }
    return java.toString();
  }

  /** Copies the escape that starts at an index, and returns the index of its last character. */
  private static int copyEscape(String source, int at, StringBuilder java) {
    char escaped = source.charAt(at + 1);
    int last = at + 1;
    if (escaped == 'Q') {
      int close = source.indexOf("\\E", at);
      last = close < 0 ? source.length() - 1 : close + 1;
    } else if (source.startsWith("{", at + 2) && "pPx".indexOf(escaped) >= 0) {
      last = Math.max(last, source.indexOf('}', at));
    }
    java.append(
        switch (escaped) {
          case 'y', 'm', 'M' -> "\\b";
          case 'Y' -> "\\B";
          case 'Z' -> "\\z";
          default -> source.substring(at, last + 1);
        });
    return last;
  }

  /** Like {@link #copyEscape}, for a class in brackets. */
  private static int copyClass(String source, int open, StringBuilder java) {
    int first = open + (source.startsWith("[^", open) ? 2 : 1);
    java.append(source, open, first);
    for (int at = first; at < source.length(); at++) {
      char character = source.charAt(at);
      int close = source.startsWith("[:", at) ? source.indexOf(":]", at + 2) : -1;
      if (character == ']' && at > first) {
        java.append(']');
        return at;
      } else if (character == '\\' && at + 1 < source.length()) {
        at = copyEscape(source, at, java);
      } else if (close >= 0) {
        String translation = CLASSES.get(source.substring(at + 2, close));
        if (translation == null) {
          throw invalid(source, "it has an unknown character class");
        }
        java.append(translation);
        at = close + 1;
      } else {
        java.append("[]&".indexOf(character) >= 0 ? "\\" : "").append(character);
      }
    }
    throw invalid(source, "a bracket is not closed");
  }

  /** A pattern of SIMILAR TO as a regular expression. */
  public static String fromSimilar(String source, String escape) {
    StringBuilder regex = new StringBuilder();
    boolean inClass = false;
    for (int at = 0; at < source.length(); at++) {
      char character = source.charAt(at);
      if (!escape.isEmpty() && source.startsWith(escape, at)) {
        regex.append('\\');
        at += escape.length();
        regex.append(source, at, Math.min(at + 1, source.length()));
      } else if (inClass || character == '[') {
        inClass = character != ']' || source.startsWith(":]", at - 1);
        regex.append(character == '\\' ? "\\\\" : character);
      } else {
        regex.append(
            switch (character) {
              case '%' -> "(?:.*)";
              case '_' -> ".";
              case '.', '^', '$', '\\' -> "\\" + character;
              default -> String.valueOf(character);
            });
      }
    }
    return regex.toString();
  }

  static TarnException invalid(String source, String reason) {
    return new TarnException(
        SqlState.INVALID_REGULAR_EXPRESSION,
        Errors.quote(source) + " is not a valid regular expression: " + reason);
  }
}
