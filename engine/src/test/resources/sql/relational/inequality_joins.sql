-- Joins on equalities and one inequality, whose keys have rows enough to be sorted.

-- fixture: few
SELECT i AS id, nullif(i % 4, 3) AS k, 'key ' || k AS word, nullif(i * 7 % 60, 5) AS x, CASE i % 17 WHEN 0 THEN 'NaN' WHEN 1 THEN '-0.0' ELSE (x - 30)::VARCHAR END::DOUBLE AS d, 'a text that is not inlined ' || x AS s, (x * 1e20)::DECIMAL(38, 2) AS w FROM range(330) r(i);

-- fixture: many
SELECT i AS id, CASE WHEN i < 380 THEN nullif(i % 3, 2) ELSE i % 5 + 2 END AS k, 'key ' || k AS word, nullif(i * 11 % 50, 4) AS x, CASE i % 19 WHEN 0 THEN 'NaN' WHEN 1 THEN '-0.0' ELSE (x - 30)::VARCHAR END::DOUBLE AS d, 'a text that is not inlined ' || x AS s, (x * 1e20)::DECIMAL(38, 2) AS w FROM range(400) r(i);

-- contains: rows sorted
EXPLAIN ANALYZE SELECT count(*) FROM few a JOIN many b ON a.k = b.k AND a.x < b.x;

-- lacks: rows sorted
EXPLAIN ANALYZE SELECT count(*) FROM few a JOIN many b ON a.id = b.id AND a.x < b.x;

SELECT count(*), count(a.id), count(b.id), sum(a.id * b.id) FROM few a JOIN many b ON a.k = b.k AND a.x < b.x;
SELECT count(*), count(a.id), count(b.id), sum(a.id * b.id) FROM few a LEFT JOIN many b ON a.word = b.word AND a.d <= b.d;
SELECT count(*), count(a.id), count(b.id), sum(a.id * b.id) FROM few a FULL JOIN many b ON a.k IS NOT DISTINCT FROM b.k AND b.s < a.s;
SELECT count(*), count(a.id), count(b.id), sum(a.id * b.id) FROM few a RIGHT JOIN many b ON a.k = b.k AND a.word = b.word AND a.w >= b.w;
SELECT count(*), count(a.id), count(b.id), sum(a.id * b.id) FROM many a JOIN few b ON a.k = b.k AND a.id % 3 <> b.id % 3 AND a.d > b.d;
SELECT count(*), count(a.id), count(b.id), sum(a.id * b.id) FROM few a JOIN many b ON a.k = b.k AND a.s || '!' > b.s || '?';

SELECT id FROM few a WHERE EXISTS (FROM many b WHERE a.k = b.k AND a.x < b.x);
SELECT id FROM few a WHERE NOT EXISTS (FROM many b WHERE a.word = b.word AND a.x >= b.x + 9);
SELECT id FROM few a WHERE EXISTS (FROM many b WHERE a.k = b.k AND a.d > b.d AND (a.id + b.id) % 50 = 0);
SELECT id FROM many a WHERE EXISTS (FROM few b WHERE a.k = b.k AND a.x < b.x);
SELECT id FROM many a WHERE NOT EXISTS (FROM few b WHERE a.word = b.word AND a.x >= b.x + 9);
SELECT id FROM many a WHERE EXISTS (FROM few b WHERE a.k = b.k AND a.d > b.d AND (a.id + b.id) % 50 = 0);
SELECT id, EXISTS (FROM many b WHERE a.k = b.k AND a.x <= b.x - 20) FROM few a;
SELECT id, k IN (SELECT k FROM many b WHERE b.x > a.x + 30) FROM few a;

-- A side that fails only for rows that another condition, or the key, keeps from it.
-- duckdb: SELECT count(*) FROM few a JOIN many b ON a.k = b.k AND a.x < 99 // nullif(b.x, 0) AND a.id * b.x > 0
SELECT count(*) FROM few a JOIN many b ON a.k = b.k AND a.id * b.x > 0 AND a.x < 99 / b.x;

-- duckdb: SELECT count(*) FROM few a JOIN many b ON a.k = b.k AND b.x < 99 // nullif(a.x, 0) AND b.id * a.x > 0
SELECT count(*) FROM few a JOIN many b ON a.k = b.k AND b.id * a.x > 0 AND b.x < 99 / a.x;

-- error: 22012
SELECT count(*) FROM few a JOIN many b ON a.k = b.k AND b.x < 99 / a.x;

-- error: 22012
SELECT count(*) FROM few a JOIN many b ON a.k = b.k AND a.x < 99 / b.x;

-- Each key has 100,000 rows or more on both sides, so testing all its pairs would not end.
-- skip: unoptimized, tiny_batches, colliding_hashes, spilling
-- row: 20
SELECT count(*) FROM range(200000) a(x) JOIN range(200000) b(y) ON x % 2 = y % 2 AND x + 199990 < y;

-- skip: unoptimized, tiny_batches, colliding_hashes, spilling
-- row: 199992
SELECT count(*) FROM range(200000) a(x) WHERE NOT EXISTS (FROM range(200000) b(y) WHERE x % 2 = y % 2 AND x + 199990 < y);

-- Nearly all pairs match here, and the smaller side, whose rows are wanted, is the stored one.
-- skip: unoptimized, tiny_batches, colliding_hashes, spilling
-- row: 199998
SELECT count(*) FROM range(200000) a(x) WHERE EXISTS (FROM range(900000) b(y) WHERE x % 2 = y % 2 AND x > y);
