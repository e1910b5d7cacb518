-- Where conditions are tested, and where they must not be.

-- fixture: o
SELECT * FROM (VALUES (1, 1, 5), (2, 2, 5), (3, 3, NULL), (4, 1, NULL), (5, NULL, 7), (6, 4, 0), (7, 2, 8), (8, 2, 8)) t(id, g, v);

-- fixture: i
SELECT * FROM (VALUES (1, 1, 6), (2, 2, NULL), (3, 2, 8), (4, NULL, 7), (5, 4, 3), (6, 4, 3), (7, 9, 0), (8, 4, 1)) t(id, g, w);

-- fixture: k
SELECT * FROM (VALUES (1, 3, 'a'), (2, 8, 'b'), (4, 3, NULL), (4, 1, 'c'), (NULL, 6, 'd')) t(g, w, s);

-- contains: filters: v > 3
-- lacks: Filter
EXPLAIN SELECT id FROM (SELECT id, v AS x FROM o ORDER BY id) t WHERE x > 1 + 2;

-- contains: filters: o.g = 2
-- contains: filters: i.g = 2
EXPLAIN SELECT o.id FROM o JOIN i ON o.g = i.g WHERE o.g = 2;

-- contains: Join inner
EXPLAIN SELECT o.id FROM o LEFT JOIN i ON o.g = i.g WHERE w > 1;

-- contains: Join left
EXPLAIN SELECT o.id FROM o LEFT JOIN i ON o.g = i.g WHERE coalesce(w, 2) > 1;

-- contains: Join anti
EXPLAIN SELECT o.id FROM o LEFT JOIN i ON o.g = i.g WHERE i.g IS NULL;

-- lacks: Join anti
EXPLAIN SELECT o.id FROM o LEFT JOIN i ON o.g = i.g WHERE i.w IS NULL;

-- contains: filters: v IN (5, 8)
-- contains: filters: w IN (6, 8)
EXPLAIN SELECT o.id FROM o, i WHERE (o.g = i.g AND v = 5 AND w = 6) OR (o.g = i.g AND v = 8 AND w = 8);

-- lacks: Scan
EXPLAIN SELECT o.id FROM o, i WHERE o.g = i.g AND 1 > 2;

SELECT o.id, i.id FROM o, i WHERE (o.g = i.g AND v = 5 AND w = 6) OR (o.g = i.g AND v = 8);

SELECT o.id, i.* FROM o LEFT JOIN i ON o.g = i.g WHERE i.g IS NULL;

SELECT o.id, i.id FROM o LEFT JOIN i ON o.g = i.g WHERE i.w IS NULL;

SELECT o.id, i.id FROM o LEFT JOIN i ON o.g IS NOT DISTINCT FROM i.g WHERE i.g IS NULL;

SELECT o.id, i.id FROM o LEFT JOIN i ON o.g = i.g AND o.g = 2;

SELECT o.id, i.id FROM o LEFT JOIN i ON o.g = i.g WHERE w > 3 OR v > 3;

SELECT o.id, i.id FROM o FULL JOIN i ON o.g = i.g AND w > 3 WHERE o.v > 0;

SELECT o.id, i.id FROM o FULL JOIN i ON o.g = i.g AND v > 3 WHERE i.w > 0;

SELECT o.id, i.id FROM o FULL JOIN i ON false;

SELECT o.id, x FROM o LEFT JOIN (SELECT g, coalesce(w, 0) AS x FROM i) i ON o.g = i.g WHERE x IS NULL;

SELECT * FROM (SELECT * FROM o ORDER BY id LIMIT 3) t WHERE g = 1;

SELECT * FROM (SELECT id, g, count(*) OVER (PARTITION BY g) AS n FROM o) t WHERE id > 2 AND g < 3;

SELECT g, count(*) FROM o GROUP BY ROLLUP (g) HAVING g IS NULL;

SELECT count(*) FROM o HAVING 1 > 2;

SELECT count(*), max(v) FROM o WHERE 1 > 2;

SELECT a, b, count(*) FROM (SELECT g AS a, g AS b FROM o) t GROUP BY GROUPING SETS ((a), (b));

SELECT id FROM o WHERE NOT (g > 1 AND v < 8);

SELECT id, g = 1 OR g = NULL OR g IN (2, 4), NOT (v IN (5, NULL)) FROM o;

SELECT id FROM o WHERE v::DECIMAL(18, 2) > 4.5 AND v::BIGINT < 5000000000 AND g::DECIMAL(18, 2) <> 1.00;

SELECT d FROM (SELECT DATE '2024-01-01' + id AS d FROM o) t WHERE d < TIMESTAMP '2024-01-04 00:00:01';

-- A condition that can fail waits for those before it.
-- duckdb: SELECT id FROM o WHERE v = 5
SELECT id FROM o WHERE v <> 0 AND 10 / v > 1;

-- duckdb: SELECT id FROM o WHERE v = 5
SELECT id FROM (SELECT * FROM o WHERE v <> 0) t WHERE 10 / v > 1;

-- row: 5
SELECT v FROM o GROUP BY v HAVING count(*) > 1 AND 10 / v > 1;

-- duckdb: SELECT o.id, i.id FROM o LEFT JOIN i ON 40 // nullif(v, 0) = w
SELECT o.id, i.id FROM o LEFT JOIN i ON v <> 0 AND 40 / v = w;

-- duckdb: SELECT id FROM o WHERE v = 5
SELECT id FROM o WHERE (v = 5 AND 10 / v > 1) OR (v = 7 AND 10 / v > 1);

-- rows: none
SELECT 1 / 0 FROM o WHERE id < 0;

-- error: 22012
SELECT CASE WHEN id > 7 THEN 1 / 0 END FROM o;

-- row: true
SELECT count(*) > 0 AND min(r) >= 0.5 FROM (SELECT random() AS r FROM o, i, k) t WHERE r >= 0.5;
