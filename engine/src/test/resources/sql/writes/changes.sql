-- DELETE, UPDATE and MERGE, on tables in memory.
CREATE TABLE t AS SELECT i AS id, 'name number ' || i AS name, i % 4 AS kind, [i, NULL] AS items FROM range(20) r(i);
INSERT INTO t VALUES (NULL, 'nobody', NULL, NULL), (21, NULL, 1, []);
CREATE TABLE s AS FROM (VALUES (1::BIGINT, 'one', 1), (2, 'two', 0), (3, NULL, 2), (50, 'fifty', 5), (51, 'skipped', 0), (NULL, 'none', 1)) v(id, name, step);

DELETE FROM t WHERE id % 7 = 6;
DELETE FROM t WHERE false;
DELETE FROM t AS x WHERE x.id IN (SELECT max(id) FROM t WHERE kind = 3);
FROM t;

-- Many partners delete a row once.
DELETE FROM t USING s, range(3) WHERE t.id = s.step + 10 AND s.name <> 'none';
FROM t;

-- Every new value sees the old row.
UPDATE t SET id = kind, kind = id, items = [kind] WHERE id > 15;
UPDATE t x SET name = (SELECT max(s.name) FROM s WHERE s.step = x.kind) WHERE kind < 2;
UPDATE t SET kind = 100 / id WHERE id <> 0;
UPDATE t SET name = s.name FROM s WHERE s.id = t.id AND s.step > 0;
FROM t;

MERGE INTO t USING s ON t.id = s.id AND t.items[2] IS NULL AND t.items[1] = t.id
WHEN MATCHED AND step = 2 THEN DELETE
WHEN MATCHED AND step = 0 THEN DO NOTHING
WHEN MATCHED THEN UPDATE SET kind = 10 * step, name = s.name || t.name
WHEN NOT MATCHED AND step > 0 THEN INSERT (name, id, kind) VALUES (s.name, s.id, step)
WHEN NOT MATCHED BY SOURCE AND kind > 20 THEN UPDATE SET items = NULL
WHEN NOT MATCHED BY SOURCE AND t.id = 9 THEN DELETE;
FROM t;

MERGE INTO t USING (SELECT 60 AS id WHERE false) e ON t.id = e.id WHEN NOT MATCHED BY SOURCE AND t.id < 4 THEN DELETE;
MERGE INTO t USING (SELECT 60 AS id) e ON t.id = e.id WHEN NOT MATCHED THEN INSERT VALUES (e.id, 'sixty', 1, [1]);
FROM t;

-- duckdb: UPDATE t SET name = 'again', kind = 7, items = [2] WHERE id = 60; INSERT INTO t VALUES (61, 'again', 7, [2])
MERGE INTO t USING (SELECT [2] AS items, 7 AS kind, 'again' AS name, 60 + range AS id FROM range(2)) n ON t.id = n.id
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
FROM t;

-- A branch computes its values only for the rows that it takes.
-- duckdb: INSERT INTO t (id) VALUES (1000)
MERGE INTO t USING range(2) ON false WHEN NOT MATCHED AND range > 0 THEN INSERT (id) VALUES (1000 / range);

-- A statement that fails changes nothing.
-- error: 21000 twice
MERGE INTO t USING range(2) ON t.id = 60 WHEN MATCHED THEN DELETE;
-- error: 21000 twice
UPDATE t SET kind = range FROM range(2) WHERE id = 60;
-- error: 22012
UPDATE t SET kind = 1 / (id - 61);
-- error: 22003
UPDATE s SET step = id * 1000000000;
-- error: 42703
UPDATE t SET absent = 1;
-- error: 42701 twice
UPDATE t SET id = 1, ID = 2;
-- error: 42803
UPDATE t SET id = max(id);
-- error: 0A000 whole column
UPDATE t SET s.id = 1 FROM s;
-- error: 42712
DELETE FROM t USING t;
-- error: 42601 INSERT needs WHEN NOT MATCHED
MERGE INTO t USING s ON true WHEN MATCHED THEN INSERT *;
-- error: 42
MERGE INTO t USING s ON false WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id);
CREATE VIEW v AS FROM t;
-- error: 42809 view
DELETE FROM v;
FROM t;

-- duckdb: CREATE OR REPLACE TABLE s AS SELECT id + 1 AS id, name, step FROM s WHERE step > 0
INSERT OVERWRITE s SELECT id + 1, name, step FROM s WHERE step > 0;
FROM s;
DELETE FROM s;
FROM s;
