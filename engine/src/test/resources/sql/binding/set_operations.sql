SELECT 1 UNION ALL SELECT 2.5 UNION ALL SELECT NULL;
SELECT 1 UNION SELECT 1 UNION ALL SELECT 1;
SELECT 1 UNION ALL SELECT 2 INTERSECT SELECT 2;
VALUES (1), (2), (3) EXCEPT VALUES (1) EXCEPT DISTINCT VALUES (2);
VALUES (1), (1), (1) EXCEPT ALL VALUES (1) EXCEPT ALL VALUES (1);
SELECT 2 AS n UNION SELECT 1 UNION SELECT 3 ORDER BY n DESC LIMIT 2;
SELECT x, x FROM (VALUES (1)) t(x) UNION ALL SELECT 2, 3.5;
SELECT 1 AS a, 2 AS b UNION ALL BY NAME SELECT 3 AS B, 'c' AS c;
SELECT ((SELECT 1) UNION (SELECT 1)) + ((SELECT 2)), 1 IN ((SELECT 2) UNION SELECT 1), 1 IN ((SELECT 2), 1), 2 IN ((VALUES (1), (2)));
VALUES (2), (1) ORDER BY 1;

-- row: -2
-- row: -1
SELECT -1 AS n UNION SELECT -2 ORDER BY abs(n) DESC;

-- A string literal takes the type that it meets.
-- columns: d DATE
-- row: 2024-01-01
SELECT '2024-01-01' AS d UNION SELECT DATE '2024-01-01';

-- error: 42804 UNION cannot mix INTEGER and DATE
SELECT 1 UNION SELECT DATE '2024-01-01';

-- error: 42601 have 1 and 2 columns
SELECT 1 EXCEPT SELECT 1, 2;

-- error: 42601 has 1 values, but needs 2
VALUES (1, 2), (3);

-- WITH.
WITH a(x) AS (VALUES (1), (2)), b AS NOT MATERIALIZED (SELECT x + 1 AS y FROM a) SELECT * FROM a, b, a again;
WITH a AS (SELECT 1 AS x) SELECT * FROM (WITH a AS (SELECT x + 1 AS x FROM a) FROM a), a;
WITH a AS (SELECT 1 AS x) SELECT (SELECT x FROM a) UNION ALL FROM A ORDER BY 1;
SELECT n, (WITH c AS MATERIALIZED (SELECT n + i AS v FROM range(2) r(i)) SELECT sum(p.v * q.v) FROM c p, c q) FROM range(3) t(n);

-- error: 42712 twice
WITH a AS (SELECT 1), a AS (SELECT 2) FROM a;

-- WITH RECURSIVE.
WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 5) SELECT sum(n) FROM c;
WITH RECURSIVE c(n) AS (SELECT 0 UNION SELECT (n + 1) % 3 FROM c) FROM c x, c y;
WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT 10 UNION ALL SELECT n + 1::bigint FROM c WHERE n % 10 < 2) FROM c;
WITH RECURSIVE plain AS (SELECT 1 AS n UNION ALL SELECT 2), other AS (SELECT 1) FROM plain, other;
WITH RECURSIVE edges(a, b) AS (VALUES (1, 2), (2, 3), (3, 1)),
  walk AS (SELECT 1 AS node, [1] AS path, 'n1' AS label UNION ALL SELECT b, list_append(path, b), label || '>' || b FROM walk JOIN edges ON a = node WHERE b <> ALL (path))
FROM walk;
SELECT m, (WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < m) SELECT sum(n) FROM c) FROM range(1, 4) t(m);

-- row: 1 | NULL
-- row: 2 | from 1
WITH RECURSIVE c(n, note) AS (SELECT 1, NULL UNION ALL SELECT n + 1, 'from ' || n FROM c WHERE n < 2) FROM c ORDER BY n;

-- error: 42P19 last operand of a UNION
WITH RECURSIVE c(n) AS (SELECT n FROM c UNION ALL SELECT 1) FROM c;

-- Subqueries.
SELECT x, x > ALL (SELECT 1 UNION SELECT 2), x <= ANY (VALUES (1), (NULL)), x <> ALL (SELECT 1 WHERE false), x IN (SELECT 2.0) FROM (VALUES (1), (2), (3), (NULL)) t(x);
SELECT (a, b) IN (SELECT 1, 2), (SELECT a), (SELECT (SELECT b)), EXISTS (SELECT 1 / 0 WHERE a > 5) FROM (VALUES (1, 2), (1, 3)) t(a, b);
SELECT (SELECT max(i) FROM range(x) r(i)) BETWEEN 1 AND 2, CASE (SELECT x) WHEN 1 THEN 'a' WHEN 2 THEN 'b' END FROM (VALUES (1), (2), (5)) t(x);
SELECT ARRAY(SELECT i * 2 FROM range(x) r(i) ORDER BY i DESC LIMIT 3) FROM (VALUES (0), (2), (5)) t(x);

-- row: true | NULL
SELECT (1, 2) < (SELECT 1, 3), (1, 2) = (SELECT 1, 2 WHERE false);

-- error: 42601 needs one column
SELECT (SELECT 1, 2);
