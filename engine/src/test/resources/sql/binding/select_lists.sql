CREATE TABLE t (a int, b int, c text);
INSERT INTO t VALUES (1, 30, 'x'), (2, 20, 'y'), (3, 10, NULL), (NULL, 10, 'x');

-- Stars.
SELECT *, t.*, a FROM t;
SELECT * EXCLUDE (a, C) FROM t;
SELECT * EXCLUDE b REPLACE (a + 1 AS a) FROM t;
SELECT z FROM (SELECT * RENAME (a AS z) FROM t);
SELECT * EXCLUDE (u.a, t.b) FROM t, t u WHERE t.a = u.a;
SELECT s.* FROM (SELECT {'x': a, 'y': c} AS s FROM t);
SELECT unnest(s) FROM (SELECT {'x': a, 'y': c} AS s FROM t);
SELECT max(COLUMNS(*)), min(COLUMNS('^[ab]$')) + 1, count(COLUMNS(['c'])) FROM t;
SELECT COLUMNS(* EXCLUDE c) * 2 FROM t WHERE COLUMNS(*) IS NOT NULL;
SELECT t, (t).a, main.t.b FROM t;

-- error: 42703 Unknown column "d"
SELECT * EXCLUDE (d) FROM t;

-- error: 42601 stands for no column
SELECT *;

-- Aliases work in later items and in other clauses, but a column comes first.
SELECT a + 1 AS next, next * 2 AS twice FROM t WHERE twice > 4;
SELECT b AS a, a + 1 FROM t WHERE a = 1;
-- row: 30 | 31
-- row: 30 | 31
SELECT (SELECT max(b) FROM t u WHERE u.a < t.a) AS m, m + 1 FROM t WHERE m > 0;
SELECT a + 1 AS n, (SELECT count(*) FROM t u WHERE u.a < n) FROM t;
-- duckdb: SELECT {'k': a}, a FROM t
SELECT {'k': a} AS s, s.k FROM t;

-- error: 42703 Unknown column "later"
SELECT later + 1, a AS later FROM t;

-- ORDER BY.
SELECT b AS a, a AS b FROM t ORDER BY a, b;
SELECT b AS a FROM t ORDER BY a + 0;
SELECT c FROM t ORDER BY b DESC, a NULLS FIRST;
SELECT c, a FROM t ORDER BY 1 DESC NULLS LAST, 2, 1;
SELECT c, a FROM t ORDER BY ALL DESC;
SELECT a, a FROM t ORDER BY a;
SELECT a + b AS total FROM t ORDER BY -total;
SELECT 1 AS one, a FROM t ORDER BY one, a;
(SELECT a FROM t ORDER BY b, a LIMIT 3) ORDER BY a DESC;
SELECT * FROM (SELECT c FROM t ORDER BY a DESC) LIMIT 2;

-- error: 42P10 from 1 to 1
SELECT a FROM t ORDER BY 2;

-- error: 42702
SELECT a AS x, b AS x FROM t ORDER BY x;

-- PostgreSQL's names for columns without an alias.
-- duckdb: SELECT b, count(*) FROM t GROUP BY b ORDER BY 2 DESC, b
SELECT b, count(*) FROM t GROUP BY b ORDER BY count DESC, b;

-- row: 3 | 1 | 1
SELECT s.max, column1, col0 FROM (SELECT max(a) FROM t) s, (VALUES (1));

-- LIMIT.
SELECT a FROM t ORDER BY a LIMIT 1 + 1 OFFSET 1;
SELECT a FROM t ORDER BY a OFFSET 1 LIMIT ALL;
SELECT a FROM t ORDER BY a LIMIT NULL OFFSET NULL;
SELECT a FROM t ORDER BY a LIMIT (SELECT min(a) FROM t);
SELECT a FROM t ORDER BY a OFFSET 1 ROW FETCH NEXT 2 ROWS ONLY;
SELECT a FROM t ORDER BY a FETCH FIRST ROW ONLY;
SELECT a FROM t LIMIT 0;

-- row: 10
-- row: 10
SELECT b FROM t ORDER BY b FETCH FIRST 1 ROW WITH TIES;

-- error: 22023 negative
SELECT a FROM t LIMIT -1;

-- error: 0A000 cannot refer to a column
SELECT (SELECT 1 LIMIT a) FROM t;

-- DISTINCT.
SELECT DISTINCT b, b, 1 FROM t;
SELECT DISTINCT b + 1 FROM t ORDER BY b + 1 DESC;
SELECT DISTINCT b FROM t ORDER BY -b;
SELECT DISTINCT ON (b) a, b FROM t ORDER BY b, a;
SELECT DISTINCT ON (1) c, a FROM t ORDER BY a DESC LIMIT 2;
SELECT DISTINCT ON (b % 20) a FROM t ORDER BY a;

-- error: 42P10 SELECT DISTINCT
SELECT DISTINCT b FROM t ORDER BY a;

-- Set-returning functions run side by side, after grouping.
SELECT a, unnest([1, 2]), unnest(['p', 'q', 'r']) FROM t;
-- row: 4
-- row: 3
SELECT unnest(unnest([[1, 2], [3]])) + 1 AS n ORDER BY n DESC LIMIT 2;
SELECT b, unnest(list(a)) FROM t GROUP BY b;
SELECT unnest(generate_series(1, a)), unnest(range(2)) FROM t WHERE a = 3;
SELECT unnest(NULL);

-- duckdb: SELECT a, unnest(generate_series(1, a)) FROM t
SELECT a, generate_series(1, a) FROM t;

-- error: 0A000 not allowed in WHERE
SELECT a FROM t WHERE unnest([1]) = 1;

-- INSERT converts each value, and fills the columns that it leaves out.
INSERT INTO t (c, a) VALUES (7, '8'), ('z', 9.4);
INSERT INTO t (b) SELECT max(a) FROM t;
INSERT INTO t (SELECT 0, 0, 0);
SELECT * FROM t;

-- error: 42601 has 1 values, but needs 3
INSERT INTO t VALUES (1);

-- error: 42701
INSERT INTO t (a, A) VALUES (1, 2);
SELECT unnest([[1, 2], [], [3]], recursive := true) AS n;
SELECT 7, unnest([{'a': 1, 'b': {'c': [2], 'd': 3}}, NULL], recursive := true);
