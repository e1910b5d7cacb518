-- fixture: t
SELECT i AS id, (i % 4)::INTEGER AS g, CASE WHEN i % 5 > 0 THEN i % 3 END AS h,
  CASE WHEN i % 7 > 0 AND i % 4 < 3 THEN (i * 31 % 23 - 9)::INTEGER END AS n,
  CASE WHEN i % 6 > 0 THEN (i * 17 % 40 * 0.25)::DECIMAL(9,2) END AS price,
  (i * 13 % 11 * 1000000000000000000000.5)::DECIMAL(30,1) AS wide,
  CASE WHEN i % 9 > 0 THEN (i * 37 % 101) / 8.0::DOUBLE END AS x,
  CASE WHEN i % 8 > 0 THEN repeat('word', i % 5) || i % 3 END AS word,
  CASE WHEN i % 10 > 0 THEN i % 3 = 0 END AS flag,
  DATE '2024-01-01' + (i * 7 % 100)::INTEGER AS day,
  CASE WHEN i % 11 > 0 THEN [i % 2, i % 3] END AS items
FROM range(120) r(i);

SELECT id, count(*) OVER w, count(n) OVER w, sum(price) OVER w, sum(wide) OVER w, avg(x) OVER w, min(word) OVER w, max(items) OVER w,
  bool_or(flag) OVER w, stddev(x) OVER w, arg_max(word, id) OVER w, array_agg(n) OVER w, string_agg(word, '-') OVER w, sum(n) FILTER (WHERE flag) OVER w
FROM t WINDOW w AS (PARTITION BY h ORDER BY id ROWS BETWEEN 20 PRECEDING AND 1 PRECEDING);
SELECT id, sum(n) OVER (), median(x) OVER (PARTITION BY g), count(DISTINCT word) OVER (PARTITION BY g), sum(DISTINCT n) OVER (ORDER BY day),
  array_agg(DISTINCT h ORDER BY h) OVER (PARTITION BY g ORDER BY id)
FROM t;
SELECT id, median(n) OVER w, quantile_cont(x, [0.25, 0.5]) OVER w, quantile_disc(word, 0.5) FILTER (WHERE flag) OVER w, median(day) OVER w
FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 7 PRECEDING AND 30 FOLLOWING EXCLUDE CURRENT ROW);
SELECT id, count(DISTINCT n) OVER w, sum(DISTINCT n) OVER w, avg(DISTINCT price) FILTER (WHERE flag) OVER w, median(DISTINCT n) OVER w,
  string_agg(word, ',' ORDER BY x, id) OVER w
FROM t WINDOW w AS (PARTITION BY flag ORDER BY id ROWS BETWEEN id % 17 PRECEDING AND 4 FOLLOWING);
-- duckdb: SELECT id, (SELECT count(DISTINCT n) FROM t u WHERE u.g = t.g AND u.id <> t.id AND abs(u.id - t.id) <= 8) FROM t
SELECT id, count(DISTINCT n) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 2 PRECEDING AND 2 FOLLOWING EXCLUDE CURRENT ROW) FROM t;

-- duckdb: SELECT id, (SELECT word FROM t u WHERE abs(u.id - t.id) <= 9 AND word IS NOT NULL GROUP BY word ORDER BY count(*) DESC, word LIMIT 1) FROM t
SELECT id, mode(word) OVER (ORDER BY id ROWS BETWEEN 9 PRECEDING AND 9 FOLLOWING) FROM t;

-- Over frames the approximate aggregates are exact.
-- duckdb: SELECT id, count(DISTINCT n) OVER w, quantile_cont(x, 0.5) OVER w FROM t WINDOW w AS (ORDER BY id ROWS 9 PRECEDING)
SELECT id, approx_count_distinct(n) OVER w, approx_quantile(x, 0.5) OVER w FROM t WINDOW w AS (ORDER BY id ROWS 9 PRECEDING);

-- Wide frames, over several blocks of rows.
-- skip: tiny_batches, unoptimized, one_thread, spilling, colliding_hashes
SELECT sum(a), sum(b), sum(c), sum(d) FROM (
  SELECT max(i * 31 % 100003) OVER w AS a, median(i * 31 % 100003) OVER w AS b, count(DISTINCT i % 30011) OVER w AS c, sum(DISTINCT i % 30011) OVER w AS d
  FROM range(100000) r(i) WINDOW w AS (ORDER BY i ROWS 40000 PRECEDING));

-- Under DISTINCT, a value takes the first of its places in the aggregate's own order.
-- row: p | p
-- row: p q | q p
-- row: p q | p q
-- row: q p | p q
SELECT string_agg(DISTINCT c, ' ' ORDER BY n) OVER (ORDER BY n ROWS 2 PRECEDING),
  string_agg(DISTINCT c, ' ' ORDER BY n DESC) OVER (ORDER BY n)
FROM (VALUES (1, 'p'), (2, 'q'), (3, 'p'), (4, 'p')) v(n, c) ORDER BY n;
