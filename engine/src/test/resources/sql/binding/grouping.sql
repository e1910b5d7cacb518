CREATE TABLE t (a int, b int, x int);
INSERT INTO t VALUES (1, 1, 10), (1, 2, 20), (2, 1, 30), (NULL, 1, 40), (2, NULL, NULL);

SELECT t.a, sum(x) FROM t GROUP BY A;
SELECT (a + b) * 2, count(*) FROM t GROUP BY a + b;
SELECT a + b AS s, count(*) FROM t GROUP BY s HAVING s > 2 ORDER BY s;
SELECT a % 2 AS a, count(*) FROM t GROUP BY a;
SELECT a % 2, b, count(*) FROM t GROUP BY 1, 2, 1;
-- duckdb: SELECT a, a + b, 7, sum(x) + a FROM t GROUP BY 1, 2
SELECT a, a + b, 7, sum(x) + a FROM t GROUP BY ALL;
SELECT count(*) FROM t GROUP BY ALL;
SELECT 1, count(*) FROM t WHERE false GROUP BY ALL;
SELECT 'k' AS k, count(*) FROM t WHERE false GROUP BY k;
SELECT count(*) FROM t GROUP BY ();
SELECT unnest([a, b]) AS k, count(*), sum(x) FROM t WHERE x > 10 GROUP BY 1;
-- duckdb: SELECT k + 1, count(*) FROM (SELECT unnest([a, b]) AS k FROM t) GROUP BY k
SELECT unnest([a, b]) + 1, count(*) FROM t GROUP BY ALL;
SELECT count(*) FROM t GROUP BY (a, b);
SELECT * FROM t GROUP BY a, b, x;
SELECT 1 FROM t HAVING count(*) > 1;
SELECT 1 FROM t HAVING true;
SELECT 1 FROM t ORDER BY count(*);
SELECT a FROM t GROUP BY a ORDER BY sum(x) DESC, a;
SELECT a, sum(x) AS x FROM t GROUP BY a HAVING x > 30;
SELECT a, sum(x) AS x FROM t GROUP BY a HAVING sum(x) > 30 ORDER BY x;
SELECT sum(x) AS total, total / count(*) AS mean FROM t;
SELECT a + 1 IN (SELECT b FROM t), (SELECT max(x) FROM t u WHERE u.b = 1) FROM t GROUP BY a + 1;
SELECT a, (SELECT count(*) FROM t u WHERE u.b = t.a) FROM t GROUP BY a;
SELECT (SELECT max(x) FROM t u WHERE u.a = t.a) AS m, count(*) FROM t GROUP BY m HAVING m > 0;
SELECT count(), count(ALL x), count(DISTINCT a), count(*) FILTER (WHERE a = 1), sum(x) FILTER (b = 1), count(NULL), min('a') FROM t;
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY x), percentile_disc(0.25) WITHIN GROUP (ORDER BY x DESC), mode() WITHIN GROUP (ORDER BY b) FROM t;

-- An aggregate of outer columns belongs to the outer query.
SELECT a, (SELECT sum(t.x)) FROM t GROUP BY a;
SELECT (SELECT max(t.x) + min(u.x) FROM t u) FROM t;
SELECT a FROM t GROUP BY a HAVING EXISTS (SELECT 1 FROM t u WHERE u.x > sum(t.x));

-- Grouping sets.
SELECT a, b, sum(x), grouping(a), grouping(b, a), grouping_id(a, b) FROM t GROUP BY ROLLUP (a, b);
SELECT a, b, sum(a), count(b) FROM t GROUP BY CUBE (a, b);
SELECT a, b, x, count(*) FROM t GROUP BY a, ROLLUP ((b, x));
SELECT a, b, count(*) FROM t GROUP BY GROUPING SETS ((a), (a), (), ROLLUP (b), GROUPING SETS ((a, b)));
SELECT a + 1, coalesce(a + 1, 0), grouping(a + 1) FROM t GROUP BY ROLLUP (a + 1), CUBE (b) HAVING grouping(b) = 1;
SELECT a AS k, count(*) FROM t GROUP BY ROLLUP (k) ORDER BY grouping(a), k;
SELECT p, q FROM (SELECT a AS p, a AS q FROM t) GROUP BY CUBE (p, q);
SELECT count(*), grouping(a) FROM t WHERE false GROUP BY ROLLUP (a);
SELECT grouping(a) FROM t GROUP BY a;

-- error: 42803 The column "b" is neither grouped nor aggregated at line 1, column 11
SELECT a, b FROM t GROUP BY a;

-- error: 42803 "t.b"
SELECT (SELECT t.b) FROM t GROUP BY a;

-- error: 42803 not allowed in WHERE
SELECT a FROM t WHERE sum(x) > 1;

-- error: 42803 not allowed in an aggregate function
SELECT sum(max(x)) FROM t;

-- error: 42803 not allowed in GROUP BY
SELECT sum(x) FROM t GROUP BY 1;

-- error: 42803 GROUPING
SELECT grouping(b) FROM t GROUP BY a;

-- error: 42809 not an aggregate
SELECT abs(DISTINCT a) FROM t;

-- error: 54001 grouping sets
SELECT 1 FROM t GROUP BY CUBE (a, a, a, a, a, a, a, a, a, a, a, a, a);
