-- fixture: t (ROW_GROUP_SIZE 2048)
SELECT i AS id,
  CASE WHEN i % 11 > 0 THEN (i * 7919 % 101 - 50)::INTEGER END AS small,
  CASE i % 97 WHEN 0 THEN 9223372036854775807 WHEN 1 THEN -9223372036854775808 ELSE i * 31 % 1000 END AS big,
  CASE i % 13 WHEN 0 THEN 'NaN'::DOUBLE WHEN 1 THEN '-Infinity'::DOUBLE WHEN 2 THEN NULL ELSE (i % 17 - 8) * 0.25::DOUBLE END AS real_number,
  CASE WHEN i % 7 > 0 THEN (i * 37 % 1000 - 500)::DECIMAL(38,2) * CASE WHEN i > 5000 THEN 100000000000000000000 ELSE 1 END END AS wide,
  CASE i % 9 WHEN 0 THEN NULL WHEN 1 THEN '' WHEN 2 THEN 'é' || i % 5 ELSE 'https://example.com/a/long/path/' || i * 13 % 211 END AS text,
  DATE '2000-01-01' + (i * 17 % 400 - 200)::INTEGER AS day
FROM range(6000) r(i);

SELECT small, id FROM t ORDER BY small, id;
SELECT small, id FROM t ORDER BY small DESC NULLS LAST, id DESC;
SELECT id FROM t ORDER BY big DESC, real_number NULLS FIRST, id;
SELECT id, wide FROM t ORDER BY wide DESC, day, id;
SELECT id, text FROM t ORDER BY text, small DESC, id;
SELECT id FROM t ORDER BY text DESC NULLS LAST, id;
SELECT id FROM t WHERE id < 500 ORDER BY [small, id % 3], {'a': text} DESC, id;
SELECT id FROM t WHERE id < 0 ORDER BY text;

-- Equal intervals tie, and keep their own spelling.
-- row: 3
-- row: 1
-- row: 2
-- row: 4
SELECT id FROM (VALUES (1, INTERVAL '1 month'), (2, INTERVAL '30 days'), (3, INTERVAL '719 hours'), (4, INTERVAL '720 hours')) v(id, span)
ORDER BY span, id;

-- Top-N, whose bound reaches the scan.
SELECT * FROM t ORDER BY small, id LIMIT 7;
SELECT * FROM t ORDER BY small DESC, id LIMIT 7 OFFSET 540;
SELECT id FROM t ORDER BY id DESC LIMIT 3;
SELECT small FROM t ORDER BY small NULLS FIRST LIMIT 3;
SELECT id, real_number FROM t ORDER BY real_number DESC NULLS LAST, id DESC LIMIT 5;
SELECT id FROM t ORDER BY text DESC NULLS LAST, id LIMIT 5;
SELECT id FROM t ORDER BY wide, id LIMIT 5;
SELECT id FROM t ORDER BY day, id LIMIT 5000 OFFSET 2000;
SELECT id FROM t ORDER BY id LIMIT 0;
SELECT id FROM t ORDER BY id LIMIT 5 OFFSET 6000;
SELECT id FROM (SELECT id, small FROM t UNION ALL SELECT -id, small - 1 FROM t) u ORDER BY small, id LIMIT 4;

-- A limit alone keeps the order of the file.
SELECT id FROM t LIMIT 5 OFFSET 4095;
SELECT id FROM t WHERE small = 3 LIMIT 30;
SELECT count(*) FROM (SELECT id FROM t OFFSET 5990) rest;
SELECT count(*) FROM (SELECT id, row_number() OVER () AS position FROM t) numbered WHERE position = id + 1;

WITH totals AS MATERIALIZED (SELECT small, count(*) AS n FROM t GROUP BY small)
SELECT a.small, b.n FROM totals a JOIN totals b ON a.small = b.small + 1 WHERE a.n >= (SELECT max(n) FROM totals);
