package dev.tarn.engine.memory;

import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** Queries that hold many rows at once, and give one short answer that depends on all of them. */
final class Workloads {
  private static final String SORTED =
      "SELECT count(*), sum(id * (place % 997)) FROM (SELECT id, row_number() OVER () AS place FROM (%s) s) n";

  private Workloads() {}

  /** A view {@code t} whose column {@code skewed} is 0 in half of the rows. */
  static String view(int rows) {
    return """
        CREATE VIEW t AS SELECT id, id * 7919 % 1000003 AS k, id % 2 * id AS skewed, id % 1000 AS small,
          nullif(id * 3, 300) AS holed, 'the text of row ' || id * 7919 % 1000003 AS text, [id, id % 5] AS pair
        FROM range("""
        + rows
        + ") r(id)";
  }

  static SequencedMap<String, String> all() {
    SequencedMap<String, String> all = new LinkedHashMap<>();
    all.put("sort", SORTED.replace("%s", "SELECT id FROM t ORDER BY text DESC OFFSET 1"));
    all.put(
        "sort with ties",
        SORTED.replace("%s", "SELECT id FROM t ORDER BY skewed, pair[2] OFFSET 1"));
    all.put(
        "top rows",
        "SELECT sum(k), max(text) FROM (SELECT * FROM t ORDER BY k DESC, id LIMIT 90000 OFFSET 7) s");
    all.put(
        "inner join",
        "SELECT count(*), sum(a.id - 2 * b.id), max(a.text), max(b.pair) FROM t a JOIN t b ON a.k = b.id");
    all.put(
        "full join",
        "SELECT count(*), count(a.id), count(b.id) FROM t a FULL JOIN t b ON a.text = 'the text of row ' || b.id");
    all.put(
        "skewed join",
        "SELECT count(*), sum(a.k), sum(b.k), max(a.text), max(b.text) FROM t a FULL JOIN t b ON a.id = b.skewed");
    all.put(
        "semi join",
        "SELECT count(*) FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.skewed = a.id AND b.text > a.text)");
    all.put(
        "null-aware join",
        "SELECT count(found), count(*) FILTER (WHERE found) FROM (SELECT holed IN (SELECT holed + 3 * small FROM t) AS found FROM t) s");
    all.put(
        "as-of join",
        "SELECT count(*), sum(b.id) FROM t a ASOF JOIN t b ON a.small = b.small AND a.id > b.k");
    all.put(
        "range join",
        "SELECT count(*), max(a.text), max(b.text) FROM t a JOIN t b ON b.id >= a.k AND b.id < a.k + 2");
    all.put(
        "groups",
        "SELECT count(*), sum(n * n), sum(s) FROM (SELECT count(*) AS n, max(id) AS s FROM t GROUP BY text, small) g");
    all.put(
        "distinct",
        "SELECT count(DISTINCT text), sum(DISTINCT skewed), count(DISTINCT pair) FROM t");
    all.put(
        "ordered aggregate",
        "SELECT count(*), min(joined), sum(length(joined)) FROM (SELECT md5(string_agg(text, ',' ORDER BY id)) AS joined FROM t GROUP BY small) g");
    all.put(
        "skewed median",
        "SELECT count(*), sum(m), max(least) FROM (SELECT quantile_disc(k, 0.5) AS m, min(text) AS least FROM t GROUP BY skewed) g");
    all.put(
        "rollup",
        "SELECT count(*), sum(n), max(most) FROM (SELECT count(*) AS n, max(text) AS most FROM t GROUP BY ROLLUP (small, k)) g");
    all.put(
        "window",
        "SELECT sum(id % 97 * r), max(before) FROM (SELECT id, rank() OVER w AS r, lag(text) OVER w AS before FROM t WINDOW w AS (PARTITION BY small ORDER BY k)) s");
    all.put(
        "skewed window",
        "SELECT sum(id % 97 * r), sum(moving) FROM (SELECT id, rank() OVER w AS r, max(k) OVER (w ROWS 50 PRECEDING) AS moving FROM t WINDOW w AS (PARTITION BY skewed ORDER BY small)) s");
    all.put(
        "top of each group",
        "SELECT count(*), sum(id), max(text) FROM (SELECT id, text, row_number() OVER (PARTITION BY skewed ORDER BY k) AS n FROM t) s WHERE n <= 2");
    all.put(
        "top of many groups",
        "SELECT count(*), sum(id) FROM (SELECT id, row_number() OVER (PARTITION BY id / 2 ORDER BY k, id) AS n FROM (SELECT id, k FROM t UNION ALL SELECT id + 1000000, k FROM t) u) s WHERE n = 1");
    all.put(
        "materialized",
        "WITH c AS MATERIALIZED (SELECT * FROM t) SELECT (SELECT max(text) FROM c), (SELECT sum(pair[1] + k) FROM c)");
    all.put(
        "recursive",
        "WITH RECURSIVE r(n, text) AS (SELECT id, text FROM t UNION SELECT n / 4096, 'a parent' FROM r) SELECT count(*), sum(n) FROM r");
    return all;
  }
}
