-- Structs are matched by the names of their fields, at any depth.
SELECT unnest({'lon': 10, 'lat': 59}::STRUCT(lat INTEGER, lng INTEGER));

SELECT s.price, s.weight FROM (SELECT unnest([{'price': 5}, {'weight': 9}, NULL]) AS s);

SELECT s.w, s.h, s.d FROM (SELECT {'w': 3, 'h': 40} AS s UNION ALL SELECT {'H': 70, 'd': 8});

SELECT s[1].p.a, s[1].p.b, s[1].q FROM (VALUES ([{'p': {'a': 1}}]), ([{'q': 'x', 'p': {'b': 2}}])) v(s);

SELECT s.a, s.b FROM (SELECT CASE WHEN i = 0 THEN {'a': i} ELSE {'b': [i]} END AS s FROM range(2) r(i));

SELECT m['k'].a, m['k'].b FROM (VALUES (MAP {'k': {'a': 1}}), (MAP {'k': {'b': 2}})) v(m);

SELECT {'a': 1} = {'b': 1}, {'a': 1, 'b': 2} = {'b': 2, 'a': 1}, {'a': 1, 'b': 2} IN ({'b': 1, 'c': 2});

-- row: 1 | NULL
SELECT coalesce({'a': 1}, {'b': 2}).a, coalesce({'a': 1}, {'b': 2}).b;

-- Only a row without names goes by position, and it takes the other side's names.
SELECT s.a, s.b FROM (SELECT unnest([(1, 2), {'a': 3, 'b': 4}]) AS s);

SELECT unnest((1, 2)::STRUCT(y INTEGER, x INTEGER));

-- error: 42846 matched by name
SELECT {'a': 1, 'b': 2}::STRUCT(x INTEGER, y INTEGER);

-- error: 42846
SELECT (1, 2, 3)::STRUCT(x INTEGER, y INTEGER);

-- error: 42804 has fields
WITH RECURSIVE r(s) AS (SELECT {'n': 1} UNION ALL SELECT {'n': s.n + 1, 'more': 0} FROM r WHERE s.n < 3) FROM r;

CREATE TABLE t (id INTEGER, box STRUCT(w INTEGER, h INTEGER));
INSERT INTO t VALUES (1, {'h': 70, 'd': 8}), (2, {'h': 1}), (3, {'w': 2, 'h': 3});
UPDATE t SET box = {'h': box.w} WHERE id = 3;
MERGE INTO t USING (SELECT 4 AS id, {'h': 9, 'depth': 5} AS box) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.box);

SELECT id, box.w, box.h FROM t;

-- error: 42846 matched by name
INSERT INTO t VALUES (5, {'x': 1, 'y': 2});
