-- fixture: t
SELECT i AS id,
  CASE WHEN i % 23 > 0 THEN i * 7 % 4 END AS part,
  CASE WHEN i % 11 > 0 THEN i * 31 % 37 END AS k,
  CASE WHEN i % 3 > 0 THEN i * 13 % 10 END AS v,
  CASE WHEN i % 4 > 0 THEN 'a rather long text, number ' || i % 6 END AS text,
  (i * 17 % 40 * 0.25)::DECIMAL(30,2) AS wide
FROM range(300) r(i);

SELECT id, row_number() OVER (PARTITION BY part ORDER BY k, id), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w
FROM t WINDOW w AS (PARTITION BY part ORDER BY k DESC);
SELECT id, rank() OVER (PARTITION BY text, [v]), percent_rank() OVER (PARTITION BY id ORDER BY k) FROM t;
SELECT id, ntile(7) OVER w, ntile(1000) OVER w, ntile(NULL) OVER w FROM t WINDOW w AS (PARTITION BY part ORDER BY id);

SELECT id, lag(v) OVER w, lead(text, 2) OVER w, lag(v, -1, -5) OVER w, lag(v, 0) OVER w, lead(v, k) OVER w
FROM t WINDOW w AS (PARTITION BY part ORDER BY id);
SELECT id, lag(text, 5, 'a default that is not short') OVER w, lead([v, k], 1, [0]) OVER w, lag(wide, 1, 1234567890123456789012.50) OVER w
FROM t WINDOW w AS (PARTITION BY part ORDER BY id);
SELECT id, lag(v IGNORE NULLS) OVER w, lead(text, 3 IGNORE NULLS) OVER w FROM t WINDOW w AS (PARTITION BY part ORDER BY id);

SELECT id, first_value(text) OVER w, last_value(v) OVER w, nth_value(v, 3) OVER w,
  first_value(v IGNORE NULLS) OVER w, last_value(text IGNORE NULLS) OVER w, nth_value(v, 2 IGNORE NULLS) OVER w
FROM t WINDOW w AS (PARTITION BY part ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW);

SELECT id, count(*) OVER (), sum(wide) OVER (PARTITION BY part), min(text) OVER (PARTITION BY part ORDER BY k), avg(v) OVER (ORDER BY k) FROM t;
SELECT id, sum(v) FILTER (WHERE k > 10) OVER w, max(text) OVER w, stddev_samp(v) OVER w, bool_or(v = 1) OVER w, arg_max(text, id) FILTER (WHERE text IS NOT NULL) OVER w
FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 70 PRECEDING AND 3 FOLLOWING);
SELECT id, string_agg(text, '|') OVER w, array_agg(v) OVER w, array_agg(v ORDER BY id DESC) OVER w
FROM t WINDOW w AS (PARTITION BY part ORDER BY id ROWS BETWEEN 2 PRECEDING AND 2 FOLLOWING);
SELECT id, median(v) OVER w, median(wide::DOUBLE) OVER w, quantile_cont(k, 0.3) OVER w, quantile_disc(text, 0.75) OVER w
FROM t WINDOW w AS (PARTITION BY part ORDER BY id ROWS BETWEEN 20 PRECEDING AND 5 FOLLOWING);
SELECT id, count(DISTINCT v) OVER (PARTITION BY part), count(DISTINCT text) OVER (ORDER BY k), sum(DISTINCT v) OVER (PARTITION BY part ORDER BY id) FROM t;
SELECT id, count(DISTINCT k) OVER w, sum(DISTINCT v) FILTER (WHERE k > 5) OVER w, count(DISTINCT [v]) OVER w
FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 40 PRECEDING AND CURRENT ROW);
SELECT id, sum(v) OVER (ORDER BY k), row_number() OVER (ORDER BY id) FROM t WHERE id < 0;

-- A filtered rank keeps only the first rows of each group.
SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY part ORDER BY k DESC, id) <= 2;
SELECT id FROM t QUALIFY rank() OVER (PARTITION BY text ORDER BY v) <= 3;
SELECT id FROM t QUALIFY dense_rank() OVER (ORDER BY k) = 2;

-- error: 22023 ntile
SELECT ntile(0) OVER (ORDER BY id) FROM t;
-- error: 22023 nth_value
SELECT nth_value(v, 0) OVER (ORDER BY id) FROM t;
SELECT id, lag(abs(v) IGNORE NULLS) OVER (ORDER BY id) FROM t;
