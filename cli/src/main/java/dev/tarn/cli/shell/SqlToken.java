package dev.tarn.cli.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A token of SQL that may still be unfinished. It has only the detail that the prompt needs. */
record SqlToken(Kind kind, int start, String text, boolean unclosed) {
  enum Kind {
    COMMENT,
    STRING,
    QUOTED_NAME,
    NUMBER,
    WORD,
    SYMBOL
  }

  static final List<String> KEYWORDS =
      List.of(
          """
      ALL ANALYZE AND ANTI AS ASC ASOF ATTACH BETWEEN BY CASE CAST COPY CREATE CROSS CUBE DELETE DESC
      DESCRIBE DETACH DISTINCT DROP ELSE END EXCEPT EXCLUDE EXISTS EXPLAIN FALSE FILTER FOLLOWING FROM
      FULL GROUP HAVING ILIKE IN INNER INSERT INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LIKE LIMIT
      MATCHED MERGE NOT NULL NULLS OFFSET ON OR ORDER OUTER OVER PARTITION PIVOT PRECEDING QUALIFY
      RECURSIVE REPLACE RESET RIGHT ROLLUP ROWS SELECT SEMI SET SHOW TABLE TABLES THEN TO TRUE UNBOUNDED
      UNION UNPIVOT UPDATE USE USING VALUES VIEW WHEN WHERE WINDOW WITH"""
              .split("\\s"));

  private static final Pattern START =
      Pattern.compile(
          "(?<comment>--.*+)|(?<open>/\\*|[eE]?'|\"|\\$(?:\\p{L}\\w*+)?\\$)|(?<number>\\d[\\w.]*+)|(?<word>[\\p{L}_][\\p{L}\\p{N}_$]*+)|\\S");

  static List<SqlToken> split(String sql) {
    List<SqlToken> tokens = new ArrayList<>();
    Matcher next = START.matcher(sql);
    for (int at = 0; next.find(at); at = tokens.getLast().end()) {
      String open = next.group("open");
      int end = open == null ? next.end() : closed(sql, open, next.end());
      tokens.add(
          new SqlToken(
              kind(next, open),
              next.start(),
              sql.substring(next.start(), end < 0 ? sql.length() : end),
              end < 0));
    }
    return tokens;
  }

  private static Kind kind(Matcher start, @Nullable String open) {
    if (open != null) {
      return open.equals("/*") ? Kind.COMMENT : open.equals("\"") ? Kind.QUOTED_NAME : Kind.STRING;
    }
    if (start.group("comment") != null) {
      return Kind.COMMENT;
    }
    return start.group("number") != null
        ? Kind.NUMBER
        : start.group("word") != null ? Kind.WORD : Kind.SYMBOL;
  }

  /** Where the text after an opening mark ends, or -1. */
  private static int closed(String sql, String open, int from) {
    boolean backslashes = open.equalsIgnoreCase("e'");
    String close = open.equals("/*") ? "*/" : backslashes ? "'" : open;
    for (int at = from; at < sql.length(); at++) {
      if ((backslashes && sql.charAt(at) == '\\')
          || (close.length() == 1 && sql.startsWith(close + close, at))) {
        at++;
      } else if (sql.startsWith(close, at)) {
        return at + close.length();
      }
    }
    return -1;
  }

  int end() {
    return start + text.length();
  }

  boolean isKeyword() {
    return kind == Kind.WORD && KEYWORDS.contains(text.toUpperCase(Locale.ROOT));
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }
}
