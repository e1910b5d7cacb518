-- 1 month equals 30 days and 0.0 equals -0.0, but no rewrite may put one in the other's place.
CREATE TABLE t AS
SELECT id, i, d, [i] AS li, {'d': d} AS sd, d::real AS r
FROM (VALUES (1, INTERVAL '1 month', '0'::double), (2, INTERVAL '30 days', '-0.0'::double), (3, NULL, NULL)) v(id, i, d);
CREATE TABLE days AS FROM (VALUES (DATE '2024-03-01')) v(day);

-- row: 1 | 0 | 0
-- row: 2 | 1 | 1
-- row: 3 | 0 | 0
SELECT id,
  (SELECT count(*) FROM days WHERE day < DATE '2024-02-01' + i),
  (SELECT count(*) FROM days WHERE day < DATE '2024-02-01' + li[1])
FROM t ORDER BY id;

-- row: 1 | 0 | 0 | 0
-- row: 2 | 1 | 1 | 1
-- row: 3 | 0 | 0 | 0
SELECT id,
  (SELECT count(*) FROM days WHERE day::text > d::text AND d::text || day LIKE '-%'),
  (SELECT count(*) FROM days WHERE sd.d::text || day LIKE '-%'),
  (SELECT count(*) FROM days WHERE r::text || day LIKE '-%')
FROM t ORDER BY id;

-- row: 1 | 1
-- row: 2 | 0
-- row: 3 | NULL
SELECT id, extract(month FROM x) FROM t, LATERAL (SELECT i AS x UNION SELECT i) ORDER BY id;

-- row: 1 | 3
-- row: 2 | 0
SELECT id, (WITH RECURSIVE r(n, x) AS (SELECT 1, i UNION SELECT n + 1, x + i FROM r WHERE n < 3)
  SELECT max(extract(month FROM x)) FROM r)
FROM t WHERE id < 3 ORDER BY id;

-- row: 2
SELECT n FROM (SELECT i, count(*) OVER (PARTITION BY i) AS n FROM t) WHERE extract(month FROM i) = 1;

-- row: 2
SELECT n FROM (SELECT sd, count(*) OVER (PARTITION BY sd) AS n FROM t) WHERE sd.d::text LIKE '-%';

-- row: 2
SELECT n FROM (SELECT d, count(*) OVER (PARTITION BY d) AS n FROM t)
WHERE (d::text LIKE '-%' AND n > 0) OR (d::text = 'x' AND n < 0);

-- A group's key is either of the two values, and the group has both rows.
-- rows: none
SELECT n FROM (SELECT i, count(*) AS n FROM t GROUP BY i) WHERE extract(month FROM i) = 1 AND n <> 2;

-- A group's key is a value that the group has.
-- row: true | true
SELECT d::text LIKE '-%', sd.d::text LIKE '-%' FROM (SELECT DISTINCT d, sd FROM t WHERE id = 2);

-- row: true | true | true | true | true
SELECT min(d)::text LIKE '-%', max(d)::text LIKE '-%', mode(d)::text LIKE '-%',
  quantile_disc(d, 0.5)::text LIKE '-%', array_agg(DISTINCT d)[1]::text LIKE '-%'
FROM t WHERE id = 2;

-- row: 1 | 2
SELECT a.id, b.id FROM t a JOIN t b ON a.i = b.i AND a.d = b.d
WHERE extract(month FROM a.i) = 1 AND b.d::text LIKE '-%' AND a.i = INTERVAL '30 days' AND b.d = 0;

-- A comparison cannot tell them apart, and so still reaches the scan.
-- lacks: Filter
EXPLAIN SELECT * FROM (SELECT d, count(*) OVER (PARTITION BY d) FROM t) WHERE d > 1;
