CREATE TABLE t (g int, x int, d date, m decimal(5,2));
INSERT INTO t VALUES (1, 1, '2024-01-01', 1.5), (1, 2, '2024-01-03', 2.25), (1, 4, '2024-01-04', 3), (2, 8, '2024-02-01', NULL), (2, NULL, NULL, 0);

SELECT x, sum(x) OVER w, sum(x) OVER (w ORDER BY x), count(*) OVER (v ROWS 1 PRECEDING) FROM t WINDOW w AS (PARTITION BY g), v AS (w ORDER BY x DESC);
SELECT g, sum(sum(x)) OVER (ORDER BY g), rank() OVER (ORDER BY max(x) DESC) FROM t GROUP BY g;
SELECT g + 1 AS k, row_number() OVER (PARTITION BY g + 1 ORDER BY count(*)) FROM t GROUP BY k;
SELECT x FROM t ORDER BY row_number() OVER (ORDER BY x DESC);
SELECT x, rank() OVER (ORDER BY x) AS r FROM t QUALIFY r <= 2;
SELECT x FROM t QUALIFY x = max(x) OVER (PARTITION BY g);
SELECT DISTINCT g, count(*) OVER (PARTITION BY g, g) FROM t;
SELECT x * 2 AS y, sum(y) OVER (ORDER BY y) FROM t;
SELECT x, sum(x) OVER (ORDER BY 1), sum(1) OVER (PARTITION BY 'a') FROM t;
SELECT x, lag(x) OVER w, lead(x, 2, -1) OVER w, lag(d, 1, '2000-01-01') OVER w, nth_value(x, 2) OVER w, ntile(2) OVER w FROM t WINDOW w AS (ORDER BY x);
SELECT x, last_value(m IGNORE NULLS) OVER (ORDER BY x), first(x) OVER (ORDER BY x DESC), sum(x) FILTER (WHERE g = 1) OVER (ORDER BY x) FROM t;

-- duckdb: SELECT x, lag(m IGNORE NULLS) OVER (ORDER BY x) FROM t
SELECT x, lag(m) IGNORE NULLS OVER (ORDER BY x) FROM t;
SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING), count(*) OVER (ORDER BY m RANGE 0.75 PRECEDING),
  count(*) OVER (ORDER BY d RANGE INTERVAL 2 DAYS PRECEDING), count(*) OVER (ORDER BY x::double RANGE 1 PRECEDING) FROM t;

-- duckdb: SELECT x, count(*) OVER (ORDER BY d RANGE INTERVAL 2 DAYS PRECEDING) FROM t
SELECT x, count(*) OVER (ORDER BY d RANGE '2 days' PRECEDING) FROM t;
SELECT x, count(*) OVER (ORDER BY d RANGE 2 PRECEDING) FROM t;
SELECT x, sum(x) OVER (ORDER BY g GROUPS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING EXCLUDE TIES), sum(x) OVER (ORDER BY x ROWS g PRECEDING EXCLUDE NO OTHERS) FROM t;

-- error: 42P20 not allowed in WHERE
SELECT x, rank() OVER (ORDER BY x) AS r FROM t WHERE r = 1;

-- error: 42P20 not allowed in a window function
SELECT sum(rank() OVER ()) OVER () FROM t;

-- error: 42P20 needs an OVER clause
SELECT rank() FROM t;

-- error: 42809 not a window function
SELECT abs(x) OVER () FROM t;

-- error: 42704 Unknown window
SELECT rank() OVER w FROM t;

-- error: 42P20 cannot run from FOLLOWING to CURRENT ROW
SELECT sum(x) OVER (ROWS 1 FOLLOWING) FROM t;

-- error: 42P20 exactly one ORDER BY key
SELECT sum(x) OVER (RANGE 1 PRECEDING) FROM t;

-- error: 42803
SELECT sum(x) OVER () FROM t GROUP BY g;
