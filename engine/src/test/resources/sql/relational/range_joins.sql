CREATE TABLE points AS SELECT i AS id, nullif(i % 4, 3) AS k, nullif(i * 7 % 40, 5) AS x FROM range(60) r(i);
CREATE TABLE spans AS SELECT i AS id, nullif(i % 5, 4) AS k, nullif(i * 11 % 40, 4) AS low, nullif(i * 11 % 40 + i % 7, 22) AS high FROM range(30) r(i);

SELECT p.id, s.id FROM points p JOIN spans s ON p.k = s.k AND x BETWEEN low AND high;
SELECT p.id, s.id FROM points p FULL JOIN spans s ON x >= low AND p.k IS NOT DISTINCT FROM s.k AND x < high AND p.id > s.id;
SELECT a.id, b.id FROM spans a LEFT JOIN spans b ON a.k = b.k AND a.low < b.high AND b.low < a.high;
SELECT id, EXISTS (FROM spans s WHERE s.k = p.k AND low > x AND low <= x + 3) FROM points p;
SELECT id FROM points p WHERE k NOT IN (SELECT k FROM spans WHERE x BETWEEN low AND high);

-- Each key has 50,000 rows on both sides, so testing all its pairs would not end.
-- skip: unoptimized, tiny_batches, colliding_hashes, spilling
-- row: 199998
SELECT count(*) FROM range(100000) a(x) JOIN range(100000) b(y) ON x % 2 = y % 2 AND x >= y AND x < y + 3;
