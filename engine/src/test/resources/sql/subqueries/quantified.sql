-- IN, EXISTS, ANY and ALL, with NULLs on either side.

-- fixture: o
SELECT * FROM (VALUES (1, 1, 5), (2, 2, 5), (3, 3, NULL), (4, 1, NULL), (5, NULL, 7), (6, 4, 0), (7, 2, 8), (8, 2, 8)) t(id, g, v);

-- fixture: i
SELECT * FROM (VALUES (1, 1, 6), (2, 2, NULL), (3, 2, 8), (4, NULL, 7), (5, 4, 3), (6, 4, 3), (7, 9, 0), (8, 4, 1)) t(id, g, w);

-- fixture: k
SELECT * FROM (VALUES (1, 3, 'a'), (2, 8, 'b'), (4, 3, NULL), (4, 1, 'c'), (NULL, 6, 'd')) t(g, w, s);

SELECT id FROM o WHERE v IN (SELECT w FROM i);

SELECT id FROM o WHERE v NOT IN (SELECT w FROM i);

SELECT id FROM o WHERE v NOT IN (SELECT w FROM i WHERE w IS NOT NULL);

SELECT id FROM o WHERE v NOT IN (SELECT w FROM i WHERE id < 0);

SELECT id FROM o WHERE v NOT IN (SELECT w FROM i WHERE i.g = o.g);

SELECT id FROM o WHERE v NOT IN (SELECT w FROM i WHERE i.g > o.g);

SELECT id, v IN (SELECT w FROM i), v NOT IN (SELECT w FROM i WHERE i.g = o.g) FROM o;

SELECT id, v + 1 IN (SELECT w + o.g FROM i) FROM o;

SELECT id, 3 IN (SELECT w FROM i WHERE i.g = o.g), g IN (SELECT 2) FROM o;

-- duckdb: SELECT id, (SELECT CASE max(CASE WHEN o.g = i.g AND o.v = i.w THEN 2 WHEN NOT (o.g = i.g AND o.v = i.w) THEN 0 ELSE 1 END) WHEN 2 THEN true WHEN 0 THEN false END FROM i) FROM o
SELECT id, (g, v) IN (SELECT g, w FROM i) FROM o;

SELECT id FROM o WHERE EXISTS (SELECT 1 FROM i WHERE i.g = o.g AND i.w <> o.v);

SELECT id FROM o WHERE NOT EXISTS (SELECT 1 FROM i WHERE i.g = o.g AND i.w <> o.v);

SELECT id FROM o WHERE EXISTS (SELECT 1 FROM i WHERE i.g IS NOT DISTINCT FROM o.g);

SELECT id FROM o WHERE EXISTS (SELECT 1 FROM i WHERE i.g = o.g OR i.w = o.v);

SELECT id FROM o WHERE v = 7 OR EXISTS (SELECT 1 FROM i WHERE i.g = o.g) OR g IN (SELECT w FROM k);

SELECT id FROM o WHERE EXISTS (SELECT max(w) FROM i WHERE i.g = o.g);

SELECT id FROM o WHERE EXISTS (SELECT 1 FROM i WHERE i.g = o.g GROUP BY w HAVING count(*) > 1);

SELECT id FROM o WHERE EXISTS (SELECT 1 FROM i WHERE i.g = o.g LIMIT 1 OFFSET 1);

SELECT id FROM o WHERE EXISTS (SELECT 1 FROM i WHERE i.g = o.g LIMIT 0);

SELECT id, EXISTS (SELECT 1 FROM i WHERE w > 7), EXISTS (SELECT 1 FROM i WHERE w > 8) FROM o;

SELECT id, v > ALL (SELECT w FROM i), v > ANY (SELECT w FROM i), v <= ALL (SELECT w FROM k) FROM o;

SELECT id, v > ALL (SELECT w FROM i WHERE i.g = o.g), v < ANY (SELECT w FROM i WHERE i.g = o.g) FROM o;

SELECT id, v = ALL (SELECT w FROM i WHERE i.g = o.g), v <> ANY (SELECT w FROM i WHERE i.g = o.g) FROM o;

SELECT id FROM o WHERE v >= ALL (SELECT w FROM i WHERE i.g = o.g);

SELECT id FROM o WHERE v <> ALL (SELECT w FROM k);

SELECT id FROM o WHERE (SELECT max(w) FROM i WHERE i.g = o.g) IN (SELECT w FROM k WHERE k.g = o.g);

SELECT g FROM o GROUP BY g HAVING max(v) IN (SELECT w FROM i WHERE i.g = o.g);

-- error: 42804 gives BOOLEAN
SELECT 3 + ANY (SELECT 1);

-- error: 42804 gives BOOLEAN
SELECT 3 * ALL ([1, 2]);

-- error: 42804 gives BOOLEAN
SELECT 3 + ANY ([]);

-- error: 42804 gives BOOLEAN
SELECT 'a' || ANY (l) FROM (SELECT ['b'] AS l);
