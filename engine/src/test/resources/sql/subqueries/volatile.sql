-- A volatile call in a correlated subquery runs for each outer row, even where their values are equal.
CREATE TABLE t AS SELECT i AS id, i % 2 AS k, NULL::text AS token FROM range(6) r(i);

-- row: 6 | 6 | 6 | 6 | 6
SELECT count(DISTINCT a), count(DISTINCT b), count(DISTINCT c), count(DISTINCT d), count(DISTINCT e) FROM (
  SELECT (SELECT random() + k * 0) AS a,
    (SELECT uuid() WHERE k >= 0) AS b,
    (SELECT max(random()) FROM t u WHERE u.k = t.k) AS c,
    (SELECT v + t.k FROM (SELECT random() AS v FROM t u) LIMIT 1) AS d,
    CASE WHEN id >= 0 THEN (SELECT uuid() FROM t u WHERE u.id = t.k) END AS e
  FROM t);

-- row: 6
SELECT count(DISTINCT v) FROM t, LATERAL (SELECT random() + k * 0 AS v);

-- row: 18
SELECT count(DISTINCT v) FROM t LEFT JOIN LATERAL (SELECT uuid() AS v FROM t u WHERE u.k = t.k) ON true;

-- row: true | true
SELECT count(*) FILTER (WHERE found) BETWEEN 1 AND 199, count(DISTINCT pick) > 1 FROM (
  SELECT EXISTS (FROM t WHERE t.id = r.i * 0 AND random() < 0.5) AS found,
    (SELECT id FROM t WHERE t.k = r.i * 0 ORDER BY random() LIMIT 1) AS pick
  FROM (SELECT 0 AS i FROM range(200)) r);

-- row: 36
SELECT count(DISTINCT v) FROM t a, LATERAL (SELECT (SELECT uuid() WHERE a.k + b.k >= 0) AS v FROM t b);

-- only: tarn
UPDATE t SET token = (SELECT uuid()::text WHERE t.k IS NOT NULL);

-- row: 6
SELECT count(DISTINCT token) FROM t;

-- A subquery that is not correlated runs once, as in PostgreSQL, and so does such a CTE.
-- row: 1
SELECT count(DISTINCT r) FROM (SELECT (SELECT random()) AS r FROM t);

-- row: 1
WITH once AS (SELECT random() AS v) SELECT count(DISTINCT r) FROM (SELECT (SELECT v + id * 0 FROM once) AS r FROM t);

-- row: 1
WITH RECURSIVE once AS (SELECT random() AS v),
  r(n, v) AS (SELECT 0, NULL::double UNION ALL SELECT n + 1, once.v FROM r, once WHERE n < 4)
SELECT count(DISTINCT v) FROM r;

-- All readers of a correlated CTE see the same rows.
-- row: 6 | 6
SELECT count(*) FILTER (WHERE a = b), count(DISTINCT a) FROM t, LATERAL (
  WITH c AS MATERIALIZED (SELECT random() + k AS v) SELECT x.v AS a, y.v AS b FROM c x, c y);

-- row: 6
SELECT count(*) FROM t WHERE (
  WITH c AS (SELECT uuid() AS v FROM t u WHERE u.k = t.k) SELECT count(*) FROM c WHERE v IN (SELECT v FROM c)) = 3;

-- row: 12
WITH twice AS NOT MATERIALIZED (
  SELECT (WITH c AS MATERIALIZED (SELECT t.id AS v) SELECT x.v - y.v + 1 FROM c x, c y) AS one FROM t)
SELECT sum(one) FROM (FROM twice UNION ALL FROM twice);

-- An inner subquery reads the very value that the query around it drew.
-- row: 6
SELECT sum((SELECT (SELECT count(*) FROM t u WHERE u.id + 5 > r.v AND u.id = 0) FROM (SELECT random() + t.k AS v) r)) FROM t;

-- A recursion's step can draw for each of its rows.
-- row: 8
WITH RECURSIVE r(n, v, w) AS (
  SELECT 0, NULL::uuid, 0::double FROM range(2)
  UNION ALL
  SELECT n + 1, (SELECT uuid() FROM t WHERE t.id >= r.n LIMIT 1), random() FROM r WHERE n < 4)
SELECT count(DISTINCT v) FROM r;

-- error: 0A000 volatile
WITH RECURSIVE r(n) AS (
  SELECT 0::bigint UNION ALL
  SELECT (SELECT count(*) FROM t WHERE id < v) FROM (SELECT random() + n AS v FROM r WHERE n < 3))
FROM r;

-- These would run the subquery once for each use of its value.
-- error: 0A000 Reading an alias
SELECT (SELECT random() + k) AS r FROM t WHERE r > 1;

-- error: 0A000 CASE
SELECT CASE (SELECT floor(random() * 2) + k) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END FROM t;

-- row: 6
SELECT count(*) FROM (SELECT (SELECT uuid() WHERE k >= 0) AS r FROM t GROUP BY r ORDER BY r);
