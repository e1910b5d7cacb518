package dev.tarn.engine.random;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Cuts a failing query down. Its text marks each part that can give way to something simpler. */
final class Shrinker {
  private static final char OPEN = '«';
  private static final char MIDDLE = '¦';
  private static final char CLOSE = '»';
  private static final Pattern MARKS =
      Pattern.compile(OPEN + "[^" + MIDDLE + "]*" + MIDDLE + "|" + CLOSE);

  private Shrinker() {}

  /**
   * Marks a part. A part within it that has the same {@code simplest} form can take its place too.
   */
  static String replaceable(String sql, String simplest) {
    return OPEN + simplest + MIDDLE + sql + CLOSE;
  }

  /** The SQL without its marks. */
  static String plain(String marked) {
    return MARKS.matcher(marked).replaceAll("");
  }

  /** The simplest SQL found that still fails. */
  static String shrink(String marked, Predicate<String> fails) {
    String best = marked;
    for (int length = Integer.MAX_VALUE; best.length() < length; ) {
      length = best.length();
      for (int at = best.lastIndexOf(OPEN); at >= 0; at = best.lastIndexOf(OPEN, at - 1)) {
        best = simplify(best, at, fails);
      }
    }
    return plain(best);
  }

  private static String simplify(String marked, int start, Predicate<String> fails) {
    int middle = marked.indexOf(MIDDLE, start);
    int end = endOf(marked, start);
    String head = marked.substring(start, middle + 1);
    List<String> choices = new ArrayList<>(List.of(marked.substring(start + 1, middle)));
    for (int at = marked.indexOf(head, middle);
        middle > start + 1 && at >= 0 && at < end;
        at = marked.indexOf(head, at + 1)) {
      choices.add(marked.substring(at, endOf(marked, at)));
    }
    return choices.stream()
        .map(choice -> marked.substring(0, start) + choice + marked.substring(end))
        .filter(candidate -> fails.test(plain(candidate)))
        .findFirst()
        .orElse(marked);
  }

  private static int endOf(String marked, int start) {
    int at = start + 1;
    for (int depth = 1; depth > 0; at++) {
      depth += (marked.charAt(at) == OPEN ? 1 : 0) - (marked.charAt(at) == CLOSE ? 1 : 0);
    }
    return at;
  }
}
