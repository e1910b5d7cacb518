package dev.tarn.benchmarks.suite;

import java.util.Locale;

/**
 * Each needs all rows of lineitem at once, and sums its result up, so that no time goes to reading
 * that.
 */
enum LargeQuery {
  SORT(
      """
      SELECT count(*), sum(l_partkey), sum(l_extendedprice), min(l_shipdate) FROM (
        SELECT l_partkey, l_extendedprice, l_shipdate FROM lineitem
        ORDER BY l_shipdate, l_extendedprice, l_partkey OFFSET 1000) sorted"""),
  JOIN(
      """
      SELECT count(*), sum(a.l_quantity), sum(b.l_extendedprice)
      FROM lineitem a JOIN lineitem b
      ON a.l_orderkey = b.l_orderkey AND a.l_linenumber = b.l_linenumber"""),
  GROUP(
      """
      SELECT count(*), max(items), max(total) FROM (
        SELECT count(*) AS items, sum(l_extendedprice) AS total FROM lineitem
        GROUP BY l_partkey, l_orderkey) grouped"""),
  WINDOW(
      """
      SELECT count(*), sum(place * l_quantity) FROM (
        SELECT l_quantity, rank() OVER (PARTITION BY l_partkey ORDER BY l_shipdate) AS place
        FROM lineitem) ranked"""),
  MEDIAN("SELECT count(*), quantile_disc(l_extendedprice, 0.5) FROM lineitem");

  final String sql;

  LargeQuery(String sql) {
    this.sql = sql;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
