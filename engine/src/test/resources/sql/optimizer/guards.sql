-- A condition that can fail sees no row that an earlier condition, or a join below it, drops.
CREATE TABLE t AS FROM (VALUES (1, '10', 1), (2, 'oops', 0), (3, '30', 5), (4, '-4', 2)) v(k, s, n);
CREATE TABLE good AS FROM (VALUES (1), (3), (4)) v(k);
CREATE TABLE bad AS FROM (VALUES (2, false)) v(k, ok);
CREATE TABLE u AS FROM (VALUES (10, 1), (30, 3), (50, 9)) v(x, k);

-- row: 40
SELECT sum(s::int) FROM (SELECT * FROM t WHERE k IN (SELECT k FROM good)) WHERE s::int > 0;

-- row: 2
SELECT count(*) FROM t WHERE k IN (SELECT k FROM good) AND s::int > 0;

-- row: 2
SELECT count(*) FROM (SELECT s::int AS v FROM t WHERE k NOT IN (SELECT k FROM bad)) WHERE v > 0;

-- row: 2
SELECT count(*) FROM t WHERE NOT EXISTS (FROM bad WHERE bad.k = t.k) AND 10 / n > 2;

-- row: 2
SELECT count(*) FROM good JOIN t USING (k) WHERE s::int > 0;

-- row: 2
SELECT count(*) FROM t, u, good WHERE t.k = good.k AND u.x = 10 AND s::int > 0;

-- row: 2
SELECT count(*) FROM t LEFT JOIN bad ON t.k = bad.k WHERE bad.k IS NULL AND s::int > 0;

-- row: 2
SELECT count(t.k) FROM good LEFT JOIN t ON t.k = good.k AND s::int > 0;

-- row: 2
SELECT count(*) FROM good WHERE EXISTS (FROM t WHERE t.k = good.k AND s::int > 0);

-- row: 1
SELECT count(*) FROM good WHERE NOT EXISTS (FROM t WHERE t.k = good.k AND s::int > 0);

-- row: 1
SELECT count(*) FROM t ASOF JOIN u ON t.k = u.k AND t.n >= u.k WHERE s::int > 10;

-- row: 0
SELECT count(*) FROM t WHERE (SELECT ok FROM bad) AND s::int > 0;

-- row: 2
SELECT count(*) FROM (SELECT s FROM t JOIN good USING (k) GROUP BY s) WHERE s::int > 0;

-- row: 2
SELECT count(*) FROM (SELECT s::int AS v FROM t SEMI JOIN good USING (k) UNION ALL SELECT 0) WHERE v > 0;

-- The same holds for a join's keys.
-- row: 2
SELECT count(*) FROM (FROM t WHERE k IN (SELECT k FROM good)) t JOIN u ON s::int = x;

-- row: 2
SELECT count(*) FROM t, u, good WHERE t.k = good.k AND s::int = x;

-- row: 2
SELECT count(*) FROM t JOIN u ON t.k = u.k AND s::int = x;

-- row: 2
SELECT count(x) FROM t LEFT JOIN u ON t.k = u.k AND s::int = x;

-- row: 5
SELECT count(*) FROM t, u, good WHERE t.k = good.k AND s::int >= x - 20 AND s::int <= x;

-- row: 2
SELECT count(*) FROM t JOIN good USING (k) WHERE s::int IN (SELECT x FROM u);

-- row: 3
SELECT count(*) FROM t JOIN good USING (k) LEFT JOIN u ON s::int = x;

-- Where one key has many rows, they are searched by the equality that waits.
CREATE TABLE many AS SELECT i % 2 AS k, i, i::text AS s FROM range(400) r(i);

-- only: tarn
INSERT INTO many VALUES (7, -1, 'oops');

-- row: 400
SELECT count(*) FROM many a JOIN (FROM many WHERE k < 2) b ON a.k = b.k AND a.s::int = b.i;

-- row: 200
SELECT count(*) FROM (FROM many WHERE k = 1) a SEMI JOIN many b ON a.k = b.k AND a.i = b.s::int;

-- A row that passes the guards still raises its error.
-- error: 22
SELECT count(*) FROM t JOIN bad USING (k) WHERE s::int > 0;

-- error: 22
SELECT count(*) FROM t JOIN bad ON t.k = bad.k AND s::int = bad.k;

-- The cost-based rules keep the guards too.
-- only: tarn
SET optimizer_min_rows = 0;

-- row: 1 | 1
-- row: 3 | 5
SELECT good.k, sum(n) FROM t JOIN good ON t.k = good.k WHERE s::int > 0 GROUP BY good.k ORDER BY 1;

-- row: 10!
-- row: 30!
SELECT upper(s) || '!' FROM t JOIN good ON t.k = good.k WHERE s::int > 0 ORDER BY 1;

-- The scan still drops the rows for which the condition is false.
-- contains: $may_hold(CAST(s AS INTEGER) > 0)
EXPLAIN SELECT count(*) FROM t JOIN good USING (k) WHERE s::int > 0;

-- lacks: $may_hold
EXPLAIN SELECT count(*) FROM t, good WHERE s::int > 0 AND t.k = good.k;
