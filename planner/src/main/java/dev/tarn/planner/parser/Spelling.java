package dev.tarn.planner.parser;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a misspelled one was meant to be. */
public final class Spelling {
  private static final int MAX_EDITS = 3;
  private static final int MAX_LISTED = 8;

  private Spelling() {}

  /** A sentence that offers the closest candidate, or nothing if none is close. */
  public static String suggest(String name, Collection<String> candidates) {
    return closest(name, candidates)
        .map(candidate -> "Did you mean " + Positions.quote(candidate) + "?")
        .orElse("");
  }

  /** As {@link #suggest}, but where none is close, the sentence lists the first few candidates. */
  public static String suggestOrList(String name, Collection<String> candidates, String kind) {
    String suggestion = suggest(name, candidates);
    if (!suggestion.isEmpty() || candidates.isEmpty()) {
      return suggestion;
    }
    List<String> shown = candidates.stream().limit(MAX_LISTED).map(Positions::quote).toList();
    String rest = candidates.size() > MAX_LISTED ? ", ..." : "";
    return "The " + kind + " are " + String.join(", ", shown) + rest;
  }

  static Optional<String> closest(String name, Collection<String> candidates) {
    String wanted = name.toLowerCase(Locale.ROOT);
    int limit = Math.min(MAX_EDITS, wanted.length() / 3);
    String best = null;
    for (String candidate : candidates) {
      int edits = edits(wanted, candidate.toLowerCase(Locale.ROOT), limit);
      if (edits <= limit) {
        best = candidate;
        limit = edits - 1;
      }
    }
    return Optional.ofNullable(best);
  }

  /**
   * Returns the edit distance, counting insertions, deletions, replacements and swaps. Any result
   * above the limit means only that the distance is too large.
   */
  private static int edits(String from, String to, int limit) {
    if (Math.abs(from.length() - to.length()) > limit || from.length() > 200) {
      return limit + 1;
    }
    int[][] table = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        table[i][j] = i == 0 || j == 0 ? i + j : cheapestStep(table, from, to, i, j);
      }
    }
    return table[from.length()][to.length()];
  }

  private static int cheapestStep(int[][] table, String from, String to, int i, int j) {
    int replace = table[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
    int cheapest = Math.min(replace, Math.min(table[i - 1][j], table[i][j - 1]) + 1);
    boolean swapped =
        i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1);
    return swapped ? Math.min(cheapest, table[i - 2][j - 2] + 1) : cheapest;
  }
}
