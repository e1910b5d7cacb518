-- Scalar subqueries: empty groups, too many rows, and errors that no row reaches.

-- fixture: o
SELECT * FROM (VALUES (1, 1, 5), (2, 2, 5), (3, 3, NULL), (4, 1, NULL), (5, NULL, 7), (6, 4, 0), (7, 2, 8), (8, 2, 8)) t(id, g, v);

-- fixture: i
SELECT * FROM (VALUES (1, 1, 6), (2, 2, NULL), (3, 2, 8), (4, NULL, 7), (5, 4, 3), (6, 4, 3), (7, 9, 0), (8, 4, 1)) t(id, g, w);

-- fixture: k
SELECT * FROM (VALUES (1, 3, 'a'), (2, 8, 'b'), (4, 3, NULL), (4, 1, 'c'), (NULL, 6, 'd')) t(g, w, s);

SELECT id, (SELECT count(*) FROM i WHERE i.g = o.g) FROM o;

SELECT id FROM o WHERE (SELECT count(w) FROM i WHERE i.g = o.g) = 0;

SELECT id, (SELECT CASE WHEN max(w) IS NULL THEN 'none' ELSE 'some' END FROM i WHERE i.g = o.g) FROM o;

SELECT id, (SELECT count(*) + o.id FROM i WHERE i.g < o.g) FROM o;

SELECT id, (SELECT count(*) FROM i WHERE i.g = o.g HAVING count(*) < 2) FROM o;

SELECT id, (SELECT count(*) FROM i WHERE i.g = o.g GROUP BY i.g) FROM o;

SELECT id, (SELECT count(*) FROM i WHERE i.g = o.g AND o.v > 5) FROM o;

SELECT id, (SELECT count(*) FILTER (WHERE w IS NULL) FROM i WHERE i.g = o.g) FROM o;

SELECT id, (SELECT bool_and(w > 2) FROM i WHERE i.g = o.g) FROM o;

SELECT id, (SELECT sum(w * o.v) FROM i WHERE i.g = o.g) FROM o;

SELECT id, (SELECT sum(w) FROM i WHERE i.g = o.g + 1 AND i.id + 1 > o.id) FROM o;

SELECT id, (SELECT 42 FROM i WHERE i.id = o.v), (SELECT coalesce(w, -1) FROM i WHERE i.id = o.g) FROM o;

SELECT id, (SELECT o.v FROM i WHERE i.id = o.g + 5), (SELECT o.v + 1), (SELECT 1 WHERE o.v > 5) FROM o;

SELECT id, (SELECT w FROM i WHERE i.g = o.g ORDER BY w DESC NULLS LAST, id LIMIT 1) FROM o;

SELECT id, (SELECT id FROM i WHERE i.g >= o.g ORDER BY w + o.id NULLS LAST, id LIMIT 1 OFFSET 1) FROM o;

SELECT id, (SELECT DISTINCT g FROM i WHERE i.g = o.g) FROM o;

SELECT (SELECT w FROM i WHERE id < 0), (SELECT max(w) FROM i);

SELECT id FROM o ORDER BY (SELECT count(*) FROM i WHERE i.g = o.g), id;

SELECT * FROM (VALUES (1, (SELECT max(w) FROM i)), (2, 3), (3, (SELECT min(w) FROM i))) t(a, b);

-- error: 21000
SELECT id, (SELECT w FROM i WHERE i.g = o.g) FROM o;

-- error: 21000
SELECT (SELECT w FROM i);

SELECT id, (SELECT w FROM i WHERE i.g = o.g) FROM o WHERE g = 1;

-- duckdb: SELECT id, CASE WHEN g = 1 THEN 6 END FROM o
SELECT id, CASE WHEN g = 1 THEN (SELECT w FROM i WHERE i.g = o.g) END FROM o;

-- duckdb: SELECT id, id FROM o
SELECT id, coalesce(id, (SELECT w FROM i)) FROM o;

-- The row of i with w = 0 belongs to no row of o.
-- duckdb: SELECT id, (SELECT sum(24 // nullif(w, 0)) FROM i WHERE i.g = o.g) FROM o
SELECT id, (SELECT sum(24 / w) FROM i WHERE i.g = o.g) FROM o;

-- duckdb: SELECT id, (SELECT 24 // nullif(w, 0) FROM i WHERE i.id = o.g) FROM o
SELECT id, (SELECT 24 / w FROM i WHERE i.id = o.g) FROM o;

-- duckdb: SELECT id, CASE WHEN v <> 0 THEN (SELECT sum(w // nullif(o.v, 0)) FROM i) END FROM o
SELECT id, CASE WHEN v <> 0 THEN (SELECT sum(w / o.v) FROM i) END FROM o;

-- error: 22012
SELECT id, (SELECT sum(w / o.v) FROM i) FROM o;
