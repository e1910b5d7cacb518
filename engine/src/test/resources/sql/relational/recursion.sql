-- fixture: edges
SELECT i AS source, i * 3 % 50 AS target FROM range(50) r(i) UNION ALL SELECT i, (i + 10) % 50 FROM range(50) r(i);

WITH RECURSIVE n(i, text) AS (SELECT 1, 'x' UNION ALL SELECT i + 1, text || i FROM n WHERE i < 30) SELECT * FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 WHERE false UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n;

-- UNION ends a cycle, and treats NULLs as equal.
WITH RECURSIVE reached(node) AS (SELECT 1::BIGINT UNION SELECT target FROM reached JOIN edges ON source = node) SELECT * FROM reached;
WITH RECURSIVE n(i) AS (SELECT * FROM (VALUES (1), (1), (NULL)) v(i) UNION SELECT (i + 1) % 4 FROM n) SELECT * FROM n;

-- A limit ends an endless recursion.
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT * FROM n LIMIT 5;

-- Every round reads the same shared rows.
WITH RECURSIVE links AS MATERIALIZED (SELECT * FROM edges WHERE source < target),
  paths(node, path) AS (
    SELECT target, [source, target] FROM links WHERE source = 2
    UNION ALL
    SELECT target, path || [target] FROM paths JOIN links ON source = node)
SELECT * FROM paths;

WITH RECURSIVE outer_n(i) AS (
  SELECT 1
  UNION ALL
  SELECT i + (WITH RECURSIVE inner_n(j) AS (SELECT 1 UNION ALL SELECT j + 1 FROM inner_n WHERE j < 3) SELECT max(j) FROM inner_n)
  FROM outer_n WHERE i < 10)
SELECT * FROM outer_n;
